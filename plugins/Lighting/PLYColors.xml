<ServerManagerConfiguration>
  <ProxyGroup name="writers">
    <!-- An extension's hints replace the original's, so ParaView's own are repeated here. -->
    <Extension name="PPLYWriter">
      <Hints>
        <Property name="Input" show="0"/>
        <Property name="FileName" show="0"/>
        <WriterFactory extensions="ply" file_description="PLY Polygonal File Format"/>
        <InitializationHelper class="vtkSMPLYWriterProxyInitializationHelper"/>
        <InitializationHelper class="vtkSMLitPLYInitializationHelper"/>
        <UseDocumentationForLabels/>
      </Hints>
    </Extension>
  </ProxyGroup>
</ServerManagerConfiguration>
