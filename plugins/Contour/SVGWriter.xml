<ServerManagerConfiguration>
  <ProxyGroup name="internal_writers">
    <WriterProxy name="OutlineSVGWriter" class="vtkOutlineSVGWriter"/>
  </ProxyGroup>
  <ProxyGroup name="writers">
    <!-- The serial writer gathers every rank's cells first. -->
    <PSWriterProxy name="SVGWriter" label="SVG Writer" class="vtkParallelSerialWriter"
        file_name_method="SetFileName">
      <Documentation short_help="Writes outlines as SVG.">Writes flat lines, or the outlines of flat
      polygons, at a millimetre to the unit, with a group for each slice.</Documentation>
      <InputProperty name="Input" command="SetInputConnection" panel_visibility="never">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type" composite_data_supported="0">
          <DataType value="vtkPolyData"/>
        </DataTypeDomain>
        <Documentation>The output of Marching Squares, or the like.</Documentation>
      </InputProperty>
      <StringVectorProperty name="FileName" command="SetFileName"
          number_of_elements="1" panel_visibility="never">
        <Documentation>A file that is there stays as it was if writing fails.</Documentation>
      </StringVectorProperty>
      <SubProxy>
        <Proxy name="Writer" proxygroup="internal_writers" proxyname="OutlineSVGWriter"/>
      </SubProxy>
      <SubProxy>
        <Proxy name="PostGatherHelper" class="vtkAppendPolyData"/>
      </SubProxy>
      <Hints>
        <WriterFactory extensions="svg" file_description="SVG outlines"/>
      </Hints>
    </PSWriterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
