<ServerManagerConfiguration>
  <ProxyGroup name="representations">
    <ShearWarpRepresentationProxy name="ShearWarpRepresentation" class="vtkShearWarpRepresentation"
        base_proxygroup="representations" base_proxyname="UniformGridVolumeRepresentation"
        processes="client|renderserver|dataserver" si_class="vtkSIProxy">
      <IntVectorProperty name="ShearWarpQuality" command="SetQuality"
          number_of_elements="1" default_values="-1">
        <EnumerationDomain name="enum">
          <Entry text="Auto" value="-1"/>
          <Entry text="Still" value="0"/>
          <Entry text="Interactive" value="1"/>
        </EnumerationDomain>
        <Documentation>Auto draws a quick picture while the mouse moves, and a fine one when it
        stops. The other two always draw the one or the other.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="ShearWarpBackend" command="SetBackend"
          number_of_elements="1" default_values="0">
        @BackendDomain@
        <Documentation>What does the work. Auto takes an NVIDIA GPU if there is one and the volume
        fits it.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="ShearWarpShadows" command="SetShadows"
          number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Lets the volume cast soft shadows on itself from each light. It needs
        Shade.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="ShearWarpAmbientOcclusion" command="SetAmbientOcclusion"
          number_of_elements="1" default_values="0">
        <DoubleRangeDomain name="range" min="0" max="1"/>
        <Documentation>How much hollows and wounds are darkened, from 0 to 1. It needs
        Shade.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="ShearWarpOcclusionDistance" command="SetOcclusionDistance"
          number_of_elements="1" default_values="0">
        <Documentation>How far away tissue still darkens a hollow, in the data's units of length.
        0 means about 16 voxels.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="ShearWarpColorByTissue" command="SetColorByTissue"
          number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Colours skin, fat, muscle, brain, vessels, lung and bone by the array TissueLabel,
        which Clean Scan adds with Label Tissues. Without that array it does nothing.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="ShearWarpTissueColors" command="AddToTable"
          si_class="vtkSIShearWarpTableProperty" repeat_command="1"
          number_of_elements_per_command="4" panel_visibility="advanced">
        <Documentation>Rows of a tissue's label and its red, green and blue, from 0 to 1. They replace
        the usual colours. A label with no row keeps the colours of its values.</Documentation>
        <Hints>
          <AllowRestoreDefaults/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Label"/>
            <ComponentLabel component="1" label="Red"/>
            <ComponentLabel component="2" label="Green"/>
            <ComponentLabel component="3" label="Blue"/>
          </ShowComponentLabels>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="ShearWarpTissueOpacities" command="AddToTable"
          si_class="vtkSIShearWarpTableProperty" repeat_command="1"
          number_of_elements_per_command="2" panel_visibility="advanced">
        <Documentation>Rows of a tissue's label and a factor from 0 to 1 for how dense it is. 0 hides
        it. They need the array TissueLabel.</Documentation>
        <Hints>
          <AllowRestoreDefaults/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Label"/>
            <ComponentLabel component="1" label="Factor"/>
          </ShowComponentLabels>
        </Hints>
      </DoubleVectorProperty>
      <StringVectorProperty name="ShearWarpOverlayArray" command="SetOverlayArray"
          number_of_elements="1" default_values="Auto">
        <Documentation>The array to draw within the volume, or None. Auto takes Labels, or else Overlay, if
        Add Overlay has made one.</Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="ShearWarpLabelColors" command="AddToTable"
          si_class="vtkSIShearWarpTableProperty" repeat_command="1"
          number_of_elements_per_command="5">
        <Documentation>Rows of a label, its red, green and blue, and the opacity of its surface, all from
        0 to 1. An opacity of 0 hides it. A label with no row keeps its own colour.</Documentation>
        <Hints>
          <AllowRestoreDefaults/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Label"/>
            <ComponentLabel component="1" label="Red"/>
            <ComponentLabel component="2" label="Green"/>
            <ComponentLabel component="3" label="Blue"/>
            <ComponentLabel component="4" label="Opacity"/>
          </ShowComponentLabels>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="ShearWarpOverlayColors" command="AddToTable"
          si_class="vtkSIShearWarpTableProperty" repeat_command="1"
          number_of_elements_per_command="5">
        <Documentation>The colour scale of a PET or a dose: rows of a rising value, red, green, blue, and
        the opacity of one millimetre. With no rows, the values decide it.</Documentation>
        <Hints>
          <AllowRestoreDefaults/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Value"/>
            <ComponentLabel component="1" label="Red"/>
            <ComponentLabel component="2" label="Green"/>
            <ComponentLabel component="3" label="Blue"/>
            <ComponentLabel component="4" label="Opacity"/>
          </ShowComponentLabels>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="GradientOpacityPoints" command="AddToTable"
          si_class="vtkSIShearWarpTableProperty" repeat_command="1"
          number_of_elements_per_command="2">
        <Documentation>Rows of a gradient magnitude, in values per unit of length, and a factor
        from 0 to 1 for how dense the volume is there. Use it to fade uniform regions and keep
        their boundaries. With no rows, the gradient has no effect.</Documentation>
        <Hints>
          <AllowRestoreDefaults/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Gradient"/>
            <ComponentLabel component="1" label="Factor"/>
          </ShowComponentLabels>
        </Hints>
      </DoubleVectorProperty>
    </ShearWarpRepresentationProxy>

    <Extension name="UniformGridRepresentation">
      <RepresentationType subproxy="ShearWarpRepresentation" text="Shear-Warp"/>
      <SubProxy>
        <Proxy name="ShearWarpRepresentation" proxygroup="representations"
            proxyname="ShearWarpRepresentation"/>
        <ShareProperties subproxy="SurfaceRepresentation">
          <Exception name="Input"/>
          <Exception name="Visibility"/>
        </ShareProperties>
        <ShareProperties subproxy="VolumeRepresentation">
          <Exception name="Input"/>
          <Exception name="Visibility"/>
        </ShareProperties>
        <ExposedProperties>
          <PropertyGroup label="Shear-Warp">
            <Property name="ShearWarpShadows"/>
            <Property name="ShearWarpAmbientOcclusion"/>
            <Property name="ShearWarpOcclusionDistance" panel_visibility="advanced"/>
            <Property name="ShearWarpColorByTissue"/>
            <Property name="ShearWarpTissueColors" panel_visibility="advanced"/>
            <Property name="ShearWarpTissueOpacities" panel_visibility="advanced"/>
            <Property name="ShearWarpOverlayArray"/>
            <Property name="ShearWarpLabelColors" panel_visibility="advanced"/>
            <Property name="ShearWarpOverlayColors" panel_visibility="advanced"/>
            <Property name="ShearWarpQuality" panel_visibility="advanced"/>
            <Property name="ShearWarpBackend" panel_visibility="advanced"/>
            <Property name="GradientOpacityPoints" panel_visibility="advanced"/>
            <Hints>
              <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                  property="Representation" value="Shear-Warp"/>
            </Hints>
          </PropertyGroup>
        </ExposedProperties>
      </SubProxy>
    </Extension>
  </ProxyGroup>
</ServerManagerConfiguration>
