<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="ChainMail" label="Chain Mail" class="vtkChainMail">
      <Documentation short_help="Cuts and pulls the tissue in a scan.">Cuts a scan open and pulls its
      tissue aside. Positions are in the undeformed scan, and lengths in its units. The model ChainMail is
      geometric, and Elastic has rotation, forces and contact. Both are for illustration and training,
      and are not validated for clinical decisions.</Documentation>
      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type" composite_data_supported="0">
          <DataType value="vtkImageData"/>
        </DataTypeDomain>
        <InputArrayDomain name="input_array" attribute_type="any"/>
        <Documentation>The scan.</Documentation>
      </InputProperty>
      <!-- Without a default association, Python picks the array from the active source. -->
      <StringVectorProperty name="Scalars" command="SetInputArrayToProcess"
          number_of_elements="5" element_types="0 0 0 0 2"
          default_values=";;;0" default_values_delimiter=";">
        <ArrayListDomain name="array_list" attribute_type="Scalars" input_domain_name="input_array">
          <RequiredProperties>
            <Property function="Input" name="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Documentation>The point or cell array that gives the tissue: the values of the scan, or
        labels. All arrays are deformed.</Documentation>
      </StringVectorProperty>
      <InputProperty name="CutSurface" command="SetInputConnection" port_index="1"
          null_on_empty="1">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
        </DataTypeDomain>
        <Documentation>A surface that severs the links that it crosses.</Documentation>
        <Hints><Optional/></Hints>
      </InputProperty>
      <OutputPort index="0" name="Volume"/>
      <OutputPort index="1" name="Lattice"/>
      <OutputPort index="2" name="Marks"/>
      <IntVectorProperty name="Component" command="SetComponent"
          number_of_elements="1" default_values="0" panel_visibility="advanced">
        <IntRangeDomain name="range" min="0"/>
        <Documentation>Which component of the array gives the tissue, counted from
        0.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Model" command="SetModel"
          number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry text="ChainMail" value="0"/>
          <Entry text="Elastic" value="1"/>
        </EnumerationDomain>
        <Documentation>ChainMail only slides tissue, and is the faster. Under Elastic flaps fold,
        pieces of bone turn, tissue keeps its volume, and surfaces do not pass through each
        other.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Preset" command="SetPreset"
          number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry text="Auto" value="0"/>
          <Entry text="CT" value="1"/>
          <Entry text="MR" value="2"/>
        </EnumerationDomain>
        <Documentation>The tissues to use while Tissues, or Materials, is empty. CT has fat, muscle, lung and
        rigid bone, in Hounsfield units; MR has one soft tissue above the noise. Auto takes CT for a
        CT, and MR for any other scan.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Tissues" command="AddToTable"
          si_class="vtkSIChainMailTableProperty" repeat_command="1"
          number_of_elements_per_command="4" panel_visibility="advanced">
        <Documentation>Rows of a tissue's lowest value and its limits, by rising value. The limits
        are fractions of a link's length; all zero is rigid. Values below the first row are
        air.</Documentation>
        <Hints>
          <AllowRestoreDefaults/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Model" value="0"/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Lowest Value"/>
            <ComponentLabel component="1" label="Stretch"/>
            <ComponentLabel component="2" label="Compression"/>
            <ComponentLabel component="3" label="Shear"/>
          </ShowComponentLabels>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Materials" command="AddToTable"
          si_class="vtkSIChainMailTableProperty" repeat_command="1"
          number_of_elements_per_command="3" panel_visibility="advanced">
        <Documentation>Rows of a material's lowest value, Young's modulus in kPa and Poisson's ratio,
        by rising value. A modulus of 0 is rigid. Values below the first row are air.</Documentation>
        <Hints>
          <AllowRestoreDefaults/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Model" value="1"/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Lowest Value"/>
            <ComponentLabel component="1" label="Young's Modulus"/>
            <ComponentLabel component="2" label="Poisson's Ratio"/>
          </ShowComponentLabels>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="LabelMaterials" command="AddToTable"
          si_class="vtkSIChainMailTableProperty" repeat_command="1"
          number_of_elements_per_command="3" panel_visibility="advanced">
        <Documentation>Rows of a label of the array Labels, its Young's modulus in kPa and its Poisson's
        ratio. Soft tissue with that label takes the row in place of its own material.</Documentation>
        <Hints>
          <AllowRestoreDefaults/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Model" value="1"/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Label"/>
            <ComponentLabel component="1" label="Young's Modulus"/>
            <ComponentLabel component="2" label="Poisson's Ratio"/>
          </ShowComponentLabels>
        </Hints>
      </DoubleVectorProperty>
      <IntVectorProperty name="Anchor" command="SetAnchor"
          number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry text="Largest Rigid Piece" value="0"/>
          <Entry text="None" value="1"/>
        </EnumerationDomain>
        <Documentation>What stays in place besides the pins. By default the skull stays, and a
        piece that is sawn off can move.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="PlaceIncision" command="SetPlaceIncision"
          number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Adds an incision along a line that you place in the view.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="IncisionStart" command="SetIncisionStart"
          number_of_elements="3" default_values="0 0 0">
        <BoundsDomain name="bounds" default_mode="min">
          <RequiredProperties><Property function="Input" name="Input"/></RequiredProperties>
        </BoundsDomain>
        <Documentation>One end of the placed incision.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="IncisionEnd" command="SetIncisionEnd"
          number_of_elements="3" default_values="0 0 0">
        <BoundsDomain name="bounds" default_mode="max">
          <RequiredProperties><Property function="Input" name="Input"/></RequiredProperties>
        </BoundsDomain>
        <Documentation>The other end of the placed incision.</Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Incision" panel_widget="InteractiveLine">
        <Property function="Point1WorldPosition" name="IncisionStart"/>
        <Property function="Point2WorldPosition" name="IncisionEnd"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="PlaceIncision" value="1"/>
        </Hints>
      </PropertyGroup>
      <DoubleVectorProperty name="IncisionDepth" command="SetIncisionDepth"
          number_of_elements="1" default_values="20">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>How far the placed blade reaches from its line, both towards the middle of
        the scan and away from it, in the scan's units.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="PlaceIncision" value="1"/>
        </Hints>
      </DoubleVectorProperty>
      <IntVectorProperty name="PlaceRelease" command="SetPlaceRelease"
          number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Adds a release in a sphere that you place in the view.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="ReleaseCenter" command="SetReleaseCenter"
          number_of_elements="3" default_values="0 0 0">
        <BoundsDomain name="bounds" default_mode="mid">
          <RequiredProperties><Property function="Input" name="Input"/></RequiredProperties>
        </BoundsDomain>
        <Documentation>The centre of the placed release.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="ReleaseRadius" command="SetReleaseRadius"
          number_of_elements="1" default_values="40">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>The radius of the placed release, in the scan's units.</Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Release" panel_widget="InteractiveSphere">
        <Property function="Center" name="ReleaseCenter"/>
        <Property function="Radius" name="ReleaseRadius"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="PlaceRelease" value="1"/>
        </Hints>
      </PropertyGroup>
      <IntVectorProperty name="PlacePull" command="SetPlacePull"
          number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Adds a last pull along a line that you place in the view.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="PullFrom" command="SetPullFrom"
          number_of_elements="3" default_values="0 0 0">
        <BoundsDomain name="bounds" default_mode="mid">
          <RequiredProperties><Property function="Input" name="Input"/></RequiredProperties>
        </BoundsDomain>
        <Documentation>Where the placed pull grabs the undeformed tissue.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="PullTo" command="SetPullTo"
          number_of_elements="3" default_values="0 0 0">
        <BoundsDomain name="bounds" default_mode="max">
          <RequiredProperties><Property function="Input" name="Input"/></RequiredProperties>
        </BoundsDomain>
        <Documentation>Where the placed pull takes it.</Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Pull" panel_widget="InteractiveLine">
        <Property function="Point1WorldPosition" name="PullFrom"/>
        <Property function="Point2WorldPosition" name="PullTo"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="PlacePull" value="1"/>
        </Hints>
      </PropertyGroup>
      <DoubleVectorProperty name="PullRadius" command="SetPullRadius"
          number_of_elements="1" default_values="0">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>How much tissue the placed pull grabs, in the scan's units; 0 is the nearest
        node.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="PlacePull" value="1"/>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Incisions" command="AddToTable"
          si_class="vtkSIChainMailTableProperty" repeat_command="1"
          number_of_elements_per_command="9" panel_visibility="advanced">
        <Documentation>Rows of a start, an end and a depth vector: the parallelogram that a blade
        sweeps.</Documentation>
        <Hints>
          <AllowRestoreDefaults/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Start X"/>
            <ComponentLabel component="1" label="Start Y"/>
            <ComponentLabel component="2" label="Start Z"/>
            <ComponentLabel component="3" label="End X"/>
            <ComponentLabel component="4" label="End Y"/>
            <ComponentLabel component="5" label="End Z"/>
            <ComponentLabel component="6" label="Depth X"/>
            <ComponentLabel component="7" label="Depth Y"/>
            <ComponentLabel component="8" label="Depth Z"/>
          </ShowComponentLabels>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="SoftIncisions" command="AddToTable"
          si_class="vtkSIChainMailTableProperty" repeat_command="1"
          number_of_elements_per_command="9" panel_visibility="advanced">
        <Documentation>Rows as in Incisions. They leave bone whole, and stop at the first bone that
        they meet.</Documentation>
        <Hints>
          <AllowRestoreDefaults/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Start X"/>
            <ComponentLabel component="1" label="Start Y"/>
            <ComponentLabel component="2" label="Start Z"/>
            <ComponentLabel component="3" label="End X"/>
            <ComponentLabel component="4" label="End Y"/>
            <ComponentLabel component="5" label="End Z"/>
            <ComponentLabel component="6" label="Depth X"/>
            <ComponentLabel component="7" label="Depth Y"/>
            <ComponentLabel component="8" label="Depth Z"/>
          </ShowComponentLabels>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Osteotomies" command="AddToTable"
          si_class="vtkSIChainMailTableProperty" repeat_command="1"
          number_of_elements_per_command="9" panel_visibility="advanced">
        <Documentation>Rows as in Incisions. They saw bone alone, and remove a kerf of about one
        voxel.</Documentation>
        <Hints>
          <AllowRestoreDefaults/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Start X"/>
            <ComponentLabel component="1" label="Start Y"/>
            <ComponentLabel component="2" label="Start Z"/>
            <ComponentLabel component="3" label="End X"/>
            <ComponentLabel component="4" label="End Y"/>
            <ComponentLabel component="5" label="End Z"/>
            <ComponentLabel component="6" label="Depth X"/>
            <ComponentLabel component="7" label="Depth Y"/>
            <ComponentLabel component="8" label="Depth Z"/>
          </ShowComponentLabels>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Releases" command="AddToTable"
          si_class="vtkSIChainMailTableProperty" repeat_command="1"
          number_of_elements_per_command="4" panel_visibility="advanced">
        <Documentation>Rows of a centre and a radius. Soft tissue comes free of rigid tissue inside
        each ball.</Documentation>
        <Hints>
          <AllowRestoreDefaults/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Center X"/>
            <ComponentLabel component="1" label="Center Y"/>
            <ComponentLabel component="2" label="Center Z"/>
            <ComponentLabel component="3" label="Radius"/>
          </ShowComponentLabels>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Pulls" command="AddToTable"
          si_class="vtkSIChainMailTableProperty" repeat_command="1"
          number_of_elements_per_command="7" panel_visibility="advanced">
        <Documentation>Rows of a grab point, a move and a radius. The tissue there is moved as far
        as it allows, and held; radius 0 takes the nearest node. Under ChainMail earlier rows win a
        conflict. Under Elastic all act together, and each grip is free to turn.</Documentation>
        <Hints>
          <AllowRestoreDefaults/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Grab X"/>
            <ComponentLabel component="1" label="Grab Y"/>
            <ComponentLabel component="2" label="Grab Z"/>
            <ComponentLabel component="3" label="Move X"/>
            <ComponentLabel component="4" label="Move Y"/>
            <ComponentLabel component="5" label="Move Z"/>
            <ComponentLabel component="6" label="Radius"/>
          </ShowComponentLabels>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Placements" command="AddToTable"
          si_class="vtkSIChainMailTableProperty" repeat_command="1"
          number_of_elements_per_command="10" panel_visibility="advanced">
        <Documentation>Rows of a grab point, a move, a turn and a radius. The turn is an axis times
        degrees, about the grab point. On bone, the whole piece goes.</Documentation>
        <Hints>
          <AllowRestoreDefaults/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Model" value="1"/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Grab X"/>
            <ComponentLabel component="1" label="Grab Y"/>
            <ComponentLabel component="2" label="Grab Z"/>
            <ComponentLabel component="3" label="Move X"/>
            <ComponentLabel component="4" label="Move Y"/>
            <ComponentLabel component="5" label="Move Z"/>
            <ComponentLabel component="6" label="Turn X"/>
            <ComponentLabel component="7" label="Turn Y"/>
            <ComponentLabel component="8" label="Turn Z"/>
            <ComponentLabel component="9" label="Radius"/>
          </ShowComponentLabels>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Waypoints" command="AddToTable"
          si_class="vtkSIChainMailTableProperty" repeat_command="1"
          number_of_elements_per_command="4" panel_visibility="advanced">
        <Documentation>Rows of a handle and a move that it passes through, in order, on its way.
        Handles count from 0, pulls before placements.</Documentation>
        <Hints>
          <AllowRestoreDefaults/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Model" value="1"/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Handle"/>
            <ComponentLabel component="1" label="Move X"/>
            <ComponentLabel component="2" label="Move Y"/>
            <ComponentLabel component="3" label="Move Z"/>
          </ShowComponentLabels>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Pins" command="AddToTable"
          si_class="vtkSIChainMailTableProperty" repeat_command="1"
          number_of_elements_per_command="4" panel_visibility="advanced">
        <Documentation>Rows of a centre and a radius. The tissue in each ball stays.</Documentation>
        <Hints>
          <AllowRestoreDefaults/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Center X"/>
            <ComponentLabel component="1" label="Center Y"/>
            <ComponentLabel component="2" label="Center Z"/>
            <ComponentLabel component="3" label="Radius"/>
          </ShowComponentLabels>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Progress" command="SetPullFraction"
          number_of_elements="1" default_values="1" animateable="1">
        <DoubleRangeDomain name="range" min="0" max="1"/>
        <Documentation>How far along its way each handle goes, from 0 to 1, for
        animation.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Dragging" command="SetDragging"
          number_of_elements="1" default_values="0" panel_visibility="never" state_ignored="1">
        <BooleanDomain name="bool"/>
        <Documentation>Makes Elastic give a quick preview, which goes on from the last result and
        does not wait for the tissue to settle. Set it while a handle is dragged.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="NodeStride" command="SetNodeStride"
          number_of_elements="3" default_values="0 0 0" panel_visibility="advanced">
        <IntRangeDomain name="range" min="0 0 0" max="32 32 32"/>
        <Documentation>Voxels for each node, along each axis of the grid. 0 chooses about 128 nodes
        a side.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Relaxation" command="SetRelaxation"
          number_of_elements="1" default_values="4" panel_visibility="advanced">
        <IntRangeDomain name="range" min="0" max="100"/>
        <Documentation>Steps of elastic smoothing; 0 is pure ChainMail.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Model" value="0"/>
        </Hints>
      </IntVectorProperty>
      <IntVectorProperty name="Solver" command="SetSolver"
          number_of_elements="1" default_values="0" panel_visibility="advanced">
        <EnumerationDomain name="enum">
          <Entry text="Wavefront" value="0"/>
          <Entry text="Sweep" value="1"/>
        </EnumerationDomain>
        <Documentation>How timestamps spread. Both give the same result; Sweep is the published
        method, and much slower.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Model" value="0"/>
        </Hints>
      </IntVectorProperty>
      <StringVectorProperty name="LabelArrays" command="AddLabelArray"
          clean_command="ClearLabelArrays" repeat_command="1" number_of_elements_per_command="1"
          panel_visibility="advanced">
        <Documentation>Names of arrays whose values must never be blended. Most label maps are
        recognised without this.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="SmoothArrays" command="AddSmoothArray"
          clean_command="ClearSmoothArrays" repeat_command="1" number_of_elements_per_command="1"
          panel_visibility="advanced">
        <Documentation>Names of arrays to blend even though they look like labels.</Documentation>
      </StringVectorProperty>
      <Hints>
        <ShowInMenu category="Trocar" icon=":/Trocar/cut.svg"/>
        <View port="1" type="None"/>
        <View port="2" type="None"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
