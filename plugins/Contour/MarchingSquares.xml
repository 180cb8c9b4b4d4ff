<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="MarchingSquares" label="Marching Squares" class="vtkSliceContours">
      <Documentation short_help="Outlines, fills and measures regions on slices.">Outlines or fills the
      regions on an image, or on the slices of a volume, and measures them. The first output has the
      cell arrays Value and Slice, and the second a row for each region.</Documentation>
      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type" composite_data_supported="0">
          <DataType value="vtkImageData"/>
        </DataTypeDomain>
        <InputArrayDomain name="input_array" attribute_type="any"/>
        <Documentation>An image or a volume.</Documentation>
      </InputProperty>
      <OutputPort index="0" name="Contours"/>
      <OutputPort index="1" name="Regions"/>
      <!-- Without a default association, Python picks the array from the active source. -->
      <StringVectorProperty name="Scalars" command="SetInputArrayToProcess"
          number_of_elements="5" element_types="0 0 0 0 2"
          default_values=";;;0" default_values_delimiter=";">
        <ArrayListDomain name="array_list" attribute_type="Scalars" input_domain_name="input_array">
          <RequiredProperties>
            <Property function="Input" name="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Documentation>The point or cell array to contour.</Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="Component" command="SetComponent"
          number_of_elements="1" default_values="-1" panel_visibility="advanced">
        <IntRangeDomain name="range" min="-1"/>
        <Documentation>Which component of the array to contour, counted from 0, or -1 for the
        magnitude. Ignored if there is only one.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Mode" command="SetMode"
          number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry text="Lines" value="0"/>
          <Entry text="Filled" value="1"/>
          <Entry text="Bands" value="2"/>
          <Entry text="Labels" value="3"/>
          <Entry text="Region" value="4"/>
        </EnumerationDomain>
        <Documentation>Lines outlines each value. Filled covers what is at or above each value, and
        Bands what lies between values. Labels covers each label of a segmentation. Region
        outlines what surrounds one point.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Values" command="AddValue" clean_command="ClearValues"
          repeat_command="1" number_of_elements_per_command="1">
        <Documentation>In the units of the array, and in any order. With none, it is bone (300) in a
        CT, and otherwise the middle of the data. A region takes a lowest and perhaps a highest
        value; with none it finds its own.</Documentation>
        <Hints>
          <!-- Without this the list has no label. -->
          <ShowComponentLabels><ComponentLabel component="0" label="Value"/></ShowComponentLabels>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Mode" value="3" inverse="1"/>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="BackgroundLabel" command="SetBackgroundLabel"
          number_of_elements="1" default_values="0">
        <Documentation>The label that is left out.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Mode" value="3"/>
        </Hints>
      </DoubleVectorProperty>
      <!-- ParaView replaces a value that equals the default, so the default is one that nobody
           would choose. -->
      <DoubleVectorProperty name="SeedPoint" command="SetSeedPoint"
          number_of_elements="3" default_values="1e30 1e30 1e30">
        <BoundsDomain name="bounds" default_mode="mid">
          <RequiredProperties><Property function="Input" name="Input"/></RequiredProperties>
        </BoundsDomain>
        <Documentation>A point in the region, in world coordinates. It also chooses the
        slice.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Mode" value="4"/>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Tolerance" command="SetTolerance"
          number_of_elements="1" default_values="0.25">
        <DoubleRangeDomain name="range" min="0" max="1"/>
        <Documentation>How far the region's values may differ from that at the seed point, as a
        fraction of the window. Lower it if the region leaks, and raise it if the region is too
        small.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Mode" value="4"/>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Window" command="SetWindow"
          number_of_elements="2" default_values="0 0">
        <Documentation>The values that are black and white, in the units of the array. Values beyond
        them count as equal. 0 0 is the range of the slice.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Mode" value="4"/>
        </Hints>
      </DoubleVectorProperty>
      <IntVectorProperty name="SliceAxis" command="SetSliceAxis"
          number_of_elements="1" default_values="2">
        <EnumerationDomain name="enum">
          <Entry text="K" value="2"/>
          <Entry text="J" value="1"/>
          <Entry text="I" value="0"/>
        </EnumerationDomain>
        <Documentation>The grid's axis across the slices. A flat image uses its own.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Slices" command="SetSlices"
          number_of_elements="3" default_values="0 -1 1">
        <Documentation>The first slice, the last and the step, numbered as in the input's extent.
        From 0 to -1 means all, and from a later slice to -1 the rest.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Mode" value="4" inverse="1"/>
        </Hints>
      </IntVectorProperty>
      <IntVectorProperty name="JoinLines" command="SetJoinLines"
          number_of_elements="1" default_values="1" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>Joins segments into ordered polylines.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Mode" values="0 4"/>
        </Hints>
      </IntVectorProperty>
      <IntVectorProperty name="MergeCells" command="SetMergeCells"
          number_of_elements="1" default_values="1" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>Merges whole cells into rectangles. Without it there are more triangles, and
        no T-junctions.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Mode" values="0 4" inverse="1"/>
        </Hints>
      </IntVectorProperty>
      <IntVectorProperty name="Measure" command="SetMeasure"
          number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>Fills the table of regions, in the data's units of length, and the field data
        Volumes.</Documentation>
      </IntVectorProperty>
      <Hints>
        <ShowInMenu category="Trocar" icon=":/Trocar/measure.svg"/>
        <Visibility replace_input="0"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
