<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="ScanSurface" label="Scan Surface" class="vtkScanSurface">
      <Documentation short_help="Makes a closed mesh of a bone or a label, ready to print.">Gives a bone or
      a label as a closed, manifold mesh that faces outwards, in the scan's coordinates. Smoothing and
      reduction keep its volume.</Documentation>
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
        <Documentation>The point or cell array with the scan's values.</Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="Value" command="AddValue" clean_command="ClearValue"
          repeat_command="1" number_of_elements_per_command="1">
        <Documentation>One number. What is at or above it is inside. With none, the modality decides: that
        is 300 HU in a CT.</Documentation>
        <Hints>
          <AllowRestoreDefaults/>
        </Hints>
      </DoubleVectorProperty>
      <IntVectorProperty name="Label" command="SetLabel"
          number_of_elements="1" default_values="0">
        <Documentation>Unless this is 0, the surface is that of this label, and Value is ignored. It
        is taken from the array Labels if there is one.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Pieces" command="SetPieces"
          number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry text="Largest" value="0"/>
          <Entry text="At Seed" value="1"/>
          <Entry text="All" value="2"/>
        </EnumerationDomain>
        <Documentation>Which connected pieces to keep. At Seed keeps the one nearest to Seed Point.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="SeedPoint" command="SetSeedPoint"
          number_of_elements="3" default_values="0 0 0">
        <Documentation>A point on or near the piece to keep, in world coordinates.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Smoothing" command="SetSmoothing"
          number_of_elements="1" default_values="0.5">
        <DoubleRangeDomain name="range" min="0" max="1"/>
        <Documentation>From 0 for none to 1. The usual amount takes away the steps of the voxels.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="FillCavities" command="SetFillCavities"
          number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>Fills every space that is wholly enclosed, such as marrow, so that the mesh has
        no shells inside it.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Reduction" command="SetReduction"
          number_of_elements="1" default_values="0">
        <DoubleRangeDomain name="range" min="0" max="0.99"/>
        <Documentation>The share of the triangles to remove, as far as the mesh stays closed.</Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Seed" panel_widget="InteractiveHandle">
        <Property function="WorldPosition" name="SeedPoint"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Pieces" value="1"/>
        </Hints>
      </PropertyGroup>
      <Hints>
        <ShowInMenu category="Trocar" icon=":/Trocar/bone.svg"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
