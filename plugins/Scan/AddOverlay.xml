<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="AddOverlay" label="Add Overlay" class="vtkAddOverlay">
      <Documentation short_help="Puts labels, structures or a PET on a scan.">Gives the scan with one more
      array on its grid: Labels if the source is labels or structures, and otherwise Overlay. The second
      output has each label's volume in millilitres, and the scan's mean, least and greatest value in
      it.</Documentation>
      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkImageData"/>
        </DataTypeDomain>
        <InputArrayDomain name="input_array" attribute_type="any"/>
        <Documentation>The scan.</Documentation>
      </InputProperty>
      <StringVectorProperty name="Scalars" command="SetInputArrayToProcess"
          number_of_elements="5" element_types="0 0 0 0 2" panel_visibility="advanced"
          default_values=";;;0" default_values_delimiter=";">
        <ArrayListDomain name="array_list" attribute_type="Scalars" input_domain_name="input_array">
          <RequiredProperties>
            <Property function="Input" name="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Documentation>The point or cell array with the scan's values, which the table
        measures.</Documentation>
      </StringVectorProperty>
      <InputProperty name="Source" command="SetInputConnection" port_index="1">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type" composite_data_supported="0">
          <DataType value="vtkImageData"/>
          <DataType value="vtkPolyData"/>
        </DataTypeDomain>
        <Documentation>A label image, a structure set, the lines of Marching Squares, or another scan, such
        as a PET or a dose.</Documentation>
      </InputProperty>
      <IntVectorProperty name="IgnoreFrameOfReference" command="SetIgnoreFrameOfReference"
          number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Goes on even if DICOM says that the source's coordinates are not the scan's. Turn it
        on only if you know that the two line up.</Documentation>
      </IntVectorProperty>
      <StringVectorProperty name="LegendNames" command="GetLegendNames" information_only="1"
          si_class="vtkSIDataArrayProperty" panel_visibility="never">
        <Documentation>The name of each label.</Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="LegendRows" command="GetLegendRows" information_only="1"
          si_class="vtkSIDataArrayProperty" panel_visibility="never">
        <Documentation>Each label's number, red, green, blue and volume in millilitres.</Documentation>
      </DoubleVectorProperty>
      <OutputPort name="Scan" index="0"/>
      <OutputPort name="Table" index="1"/>
      <Hints>
        <ShowInMenu category="Trocar" icon=":/Trocar/overlay.svg"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
