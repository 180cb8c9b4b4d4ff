<ServerManagerConfiguration>
  <!-- The GUI shows a rendered picture in a view of its own, without a colour map. -->
  <ProxyGroup name="views">
    <RenderViewProxy name="PictureView" label="Picture View" class="vtkPVRenderView"
        base_proxygroup="views" base_proxyname="RenderView"
        processes="client|renderserver|dataserver"/>
  </ProxyGroup>
  <ProxyGroup name="representations">
    <RepresentationProxy name="PictureRepresentation" class="vtkImageSliceRepresentation"
        base_proxygroup="representations" base_proxyname="ImageSliceRepresentation"
        processes="client|renderserver|dataserver">
      <IntVectorProperty name="MapScalars" command="SetMapScalars" override="1"
          number_of_elements="1" default_values="0" panel_visibility="never">
        <Documentation>Off, since the pixels are colours.</Documentation>
      </IntVectorProperty>
    </RepresentationProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
