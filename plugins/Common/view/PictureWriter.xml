<ServerManagerConfiguration>
  <!-- ParaView offers its own PNG writer to a single process only. -->
  <ProxyGroup name="internal_writers">
    <WriterProxy name="WholePNGWriter" class="vtkPNGWriter"/>
    <!-- Drops the field data, because gathering an image that has any gives a warning. -->
    <Proxy name="BarePicture" class="vtkPassArrays">
      <IntVectorProperty name="UseFieldTypes" command="SetUseFieldTypes"
          number_of_elements="1" default_values="1">
        <Documentation>On, so that the pixels pass.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="FieldType" command="AddFieldType"
          number_of_elements="1" default_values="2">
        <Documentation>Field data, which is dropped.</Documentation>
      </IntVectorProperty>
    </Proxy>
    <Proxy name="PicturePieces" class="vtkImageAppend">
      <IntVectorProperty name="PreserveExtents" command="SetPreserveExtents"
          number_of_elements="1" default_values="1">
        <Documentation>On, so that each piece keeps its place.</Documentation>
      </IntVectorProperty>
    </Proxy>
  </ProxyGroup>
  <ProxyGroup name="writers">
    <PSWriterProxy name="GatheredPNGWriter" label="Gathered PNG Writer"
        class="vtkParallelSerialWriter" file_name_method="SetFileName" parallel_only="1">
      <Documentation short_help="Writes a picture from a parallel server.">Gathers a picture of 8 or
      16 bits on the first rank, and writes it as PNG.</Documentation>
      <InputProperty name="Input" command="SetInputConnection" panel_visibility="never">
        <DataTypeDomain name="input_type" composite_data_supported="0">
          <DataType value="vtkImageData"/>
        </DataTypeDomain>
        <Documentation>The output of Shear Warp Image or Ray Trace, or the like.</Documentation>
      </InputProperty>
      <StringVectorProperty name="FileName" command="SetFileName"
          number_of_elements="1" panel_visibility="never">
        <Documentation>A path on the server.</Documentation>
      </StringVectorProperty>
      <SubProxy>
        <Proxy name="Writer" proxygroup="internal_writers" proxyname="WholePNGWriter"/>
      </SubProxy>
      <SubProxy>
        <Proxy name="PreGatherHelper" proxygroup="internal_writers" proxyname="BarePicture"/>
      </SubProxy>
      <SubProxy>
        <Proxy name="PostGatherHelper" proxygroup="internal_writers" proxyname="PicturePieces"/>
      </SubProxy>
      <Hints>
        <WriterFactory extensions="png" file_description="PNG Image Files"/>
      </Hints>
    </PSWriterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
