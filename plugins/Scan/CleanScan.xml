<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="CleanScan" label="Clean Scan" class="vtkCleanScan">
      <Documentation short_help="Removes the table from a CT.">Gives the same grid, with what is not
      the patient turned to air. Any scan but a CT passes as it is.</Documentation>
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
        <Documentation>The point or cell array with the scan's values, in Hounsfield units. Its
        first component is cleaned.</Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="RemoveTable" command="SetRemoveTable"
          number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>Removes the table and the head holder, and the padding on them. What may be
        the patient stays.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="LabelTissues" command="SetLabelTissues"
          number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Adds the array TissueLabel, by which Shear-Warp can colour a wound. It is 0 for air,
        and then skin, fat, muscle, brain, vessel, lung and bone.</Documentation>
      </IntVectorProperty>
      <Hints>
        <ShowInMenu category="Trocar" icon=":/Trocar/erase.svg"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
