<ServerManagerConfiguration>
  <ProxyGroup name="representations">
    <RepresentationProxy name="RayTracedRepresentation" class="vtkRayTracedRepresentation"
        base_proxygroup="representations" base_proxyname="SurfaceRepresentation"
        processes="client|renderserver|dataserver">
      <IntVectorProperty name="RayTraceMaxDepth" command="SetMaxDepth"
          number_of_elements="1" default_values="5" panel_visibility="advanced">
        <IntRangeDomain name="range" min="1" max="16"/>
        <Documentation>How many surfaces a path may meet, from 1 to 16.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="RayTraceShadows" command="SetShadows"
          number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>Lets surfaces hide lights from each other.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="RayTraceLampAngle" command="SetLampAngle"
          number_of_elements="1" default_values="0">
        <DoubleRangeDomain name="range" min="0" max="90"/>
        <Documentation>How wide the lights look, in degrees, unless they have a radius. 0 gives hard
        shadows, and 15 those of a surgical lamp.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="RayTraceAmbientOcclusion" command="SetAmbientOcclusion"
          number_of_elements="1" default_values="0">
        <DoubleRangeDomain name="range" min="0" max="1"/>
        <Documentation>How much darker hollows and creases are than open surfaces.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="RayTraceOcclusionDistance" command="SetOcclusionDistance"
          number_of_elements="1" default_values="0" panel_visibility="advanced">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>How far away a surface still darkens another. 0 is a twentieth of the
        scene's diagonal.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="RayTraceFresnel" command="SetFresnel"
          number_of_elements="1" default_values="0" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>Makes what refracts reflect more at a slant, as glass does.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="RayTraceBackend" command="SetBackend"
          number_of_elements="1" default_values="0" panel_visibility="advanced">
        @BackendDomain@
        <Documentation>What does the work. Auto takes an NVIDIA GPU if there is one and the scene
        fits it.</Documentation>
      </IntVectorProperty>
      @MirrorProperties@
    </RepresentationProxy>
    <Extension name="GeometryRepresentation">
      <RepresentationType subproxy="RayTracedRepresentation" text="Ray Traced" subtype="Surface"/>
      <SubProxy>
        <Proxy name="RayTracedRepresentation" proxygroup="representations"
            proxyname="RayTracedRepresentation"/>
        <ShareProperties subproxy="SurfaceRepresentation">
          <Exception name="Input"/>
          <Exception name="Visibility"/>
          <Exception name="Representation"/>
        </ShareProperties>
        <ExposedProperties>
          <PropertyGroup label="Ray Traced">
            <Property name="Reflection"/>
            <Property name="RefractiveIndex"/>
            <Property name="RayTraceShadows"/>
            <Property name="RayTraceLampAngle"/>
            <Property name="RayTraceAmbientOcclusion"/>
            <Property name="RayTraceOcclusionDistance" panel_visibility="advanced"/>
            <Property name="RayTraceMaxDepth" panel_visibility="advanced"/>
            <Property name="RayTraceFresnel" panel_visibility="advanced"/>
            <Property name="RayTraceBackend" panel_visibility="advanced"/>
            <Hints>
              <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                  property="Representation" value="Ray Traced"/>
            </Hints>
          </PropertyGroup>
        </ExposedProperties>
      </SubProxy>
    </Extension>
  </ProxyGroup>
</ServerManagerConfiguration>
