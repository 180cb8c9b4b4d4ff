<ServerManagerConfiguration>
  <ProxyGroup name="representations">
    <RepresentationProxy name="UnlitRepresentation" class="vtkUnlitRepresentation"
        base_proxygroup="representations" base_proxyname="SurfaceRepresentation"
        processes="client|renderserver|dataserver"/>
    <Extension name="GeometryRepresentation">
      <RepresentationType subproxy="UnlitRepresentation" text="Unlit" subtype="Surface"/>
      <SubProxy>
        <Proxy name="UnlitRepresentation" proxygroup="representations"
            proxyname="UnlitRepresentation"/>
        <ShareProperties subproxy="SurfaceRepresentation">
          <Exception name="Input"/>
          <Exception name="Visibility"/>
          <Exception name="Representation"/>
        </ShareProperties>
      </SubProxy>
    </Extension>
  </ProxyGroup>
</ServerManagerConfiguration>
