<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="ShearWarpImage" label="Shear Warp Image" class="vtkShearWarpImage">
      <Documentation short_help="Renders a volume to a picture, without OpenGL.">Renders a volume on
      the CPU or a GPU. The output is image data with the 8-bit point array RGBA, which Save Data
      writes as PNG.</Documentation>
      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type" composite_data_supported="0">
          <DataType value="vtkImageData"/>
        </DataTypeDomain>
        <InputArrayDomain name="input_array" attribute_type="any"/>
        <Documentation>The volume.</Documentation>
      </InputProperty>
      <InputProperty name="Lights" command="AddInputConnection" port_index="1"
          clean_command="RemoveAllLights" multiple_input="1">
        @LightsDomains@
        <Documentation>Any number of lamps, point sets and tables of lights. With none, the
        light is at the camera.</Documentation>
        <Hints><Optional/></Hints>
      </InputProperty>
      <!-- Without a default association, Python picks the array from the active source. -->
      <StringVectorProperty name="Scalars" command="SetInputArrayToProcess"
          number_of_elements="5" element_types="0 0 0 0 2"
          default_values=";;;0" default_values_delimiter=";">
        <ArrayListDomain name="array_list" attribute_type="Scalars" input_domain_name="input_array">
          <RequiredProperties>
            <Property function="Input" name="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Documentation>The point or cell array to draw.</Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="Component" command="SetComponent"
          number_of_elements="1" default_values="-1" panel_visibility="advanced">
        <IntRangeDomain name="range" min="-1"/>
        <Documentation>Which component of the array to draw, counted from 0, or -1 for the
        magnitude. Ignored if there is only one.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Preset" command="SetPreset"
          number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry text="Auto" value="0"/>
          <Entry text="CT Bone" value="1"/>
          <Entry text="CT Soft Tissue" value="2"/>
          <Entry text="CT Vessels" value="3"/>
          <Entry text="CT Lung" value="4"/>
          <Entry text="MR" value="5"/>
          <Entry text="CT Skin" value="6"/>
          <Entry text="CT Wound" value="7"/>
          <Entry text="CT Surgery" value="11"/>
          <Entry text="CT Parenchyma" value="12"/>
          <Entry text="PET" value="8"/>
          <Entry text="Dose" value="9"/>
          <Entry text="Labels" value="10"/>
        </EnumerationDomain>
        <Documentation>Ready-made colour and opacity maps. Those for CT need Hounsfield units; the
        others follow the range of the values. Auto goes by the scan's modality.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="BlendMode" command="SetBlendMode"
          number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry text="Composite" value="0"/>
          <Entry text="Maximum" value="1"/>
          <Entry text="Minimum" value="2"/>
          <Entry text="Average" value="3"/>
        </EnumerationDomain>
        <Documentation>Composite draws the volume as translucent matter. The others give each pixel
        the colour and opacity of the greatest, least or mean value along its ray.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="OpacityPoints" command="AddToTable"
          si_class="vtkSIShearWarpTableProperty" repeat_command="1"
          number_of_elements_per_command="2">
        <Documentation>Rows of a value and its opacity, from 0 to 1. They replace the
        preset's.</Documentation>
        <Hints>
          <AllowRestoreDefaults/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Value"/>
            <ComponentLabel component="1" label="Opacity"/>
          </ShowComponentLabels>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="ColorPoints" command="AddToTable"
          si_class="vtkSIShearWarpTableProperty" repeat_command="1"
          number_of_elements_per_command="4">
        <Documentation>Rows of a value and its red, green and blue, from 0 to 1. They replace the
        preset's.</Documentation>
        <Hints>
          <AllowRestoreDefaults/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Value"/>
            <ComponentLabel component="1" label="Red"/>
            <ComponentLabel component="2" label="Green"/>
            <ComponentLabel component="3" label="Blue"/>
          </ShowComponentLabels>
        </Hints>
      </DoubleVectorProperty>
      <IntVectorProperty name="ColorByTissue" command="SetColorByTissue"
          number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Colours skin, fat, muscle, brain, vessels, lung and bone by the array TissueLabel,
        which Clean Scan adds with Label Tissues. Without that array it does nothing.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="TissueColors" command="AddToTable"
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
      <DoubleVectorProperty name="TissueOpacities" command="AddToTable"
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
      <StringVectorProperty name="OverlayArray" command="SetOverlayArray"
          number_of_elements="1" default_values="Auto">
        <Documentation>The array to draw within the volume, or None. Auto takes Labels, or else Overlay, if
        Add Overlay has made one.</Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="LabelColors" command="AddToTable"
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
      <DoubleVectorProperty name="OverlayColors" command="AddToTable"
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
      <DoubleVectorProperty name="OpacityUnitDistance" command="SetOpacityUnitDistance"
          number_of_elements="1" default_values="1" panel_visibility="advanced">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>The thickness that has the map's opacity, in the data's units of
        length.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="BlendMode" value="0"/>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="GradientOpacityPoints" command="AddToTable"
          si_class="vtkSIShearWarpTableProperty" repeat_command="1"
          number_of_elements_per_command="2" panel_visibility="advanced">
        <Documentation>Rows of a gradient magnitude, in values per unit of length, and a factor from
        0 to 1 for how dense the volume is there. With no rows, the gradient has no
        effect.</Documentation>
        <Hints>
          <AllowRestoreDefaults/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Gradient"/>
            <ComponentLabel component="1" label="Factor"/>
          </ShowComponentLabels>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="BlendMode" value="0"/>
        </Hints>
      </DoubleVectorProperty>
      <IntVectorProperty name="InterpolationType" command="SetInterpolationType"
          number_of_elements="1" default_values="1" panel_visibility="advanced">
        <EnumerationDomain name="enum">
          <Entry text="Linear" value="1"/>
          <Entry text="Nearest" value="0"/>
        </EnumerationDomain>
        <Documentation>Nearest never mixes the values of neighbouring voxels, as label maps
        require.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="UseCropping" command="SetUseCropping"
          number_of_elements="1" default_values="0" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>Draws only what lies inside Cropping Bounds.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="CroppingBounds" command="SetCroppingBounds"
          number_of_elements="6" default_values="0 1 0 1 0 1" panel_visibility="advanced">
        <BoundsDomain name="bounds">
          <RequiredProperties>
            <Property function="Input" name="Input"/>
          </RequiredProperties>
        </BoundsDomain>
        <Documentation>The least and greatest x, then y, then z to draw, in world
        coordinates.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="UseCropping" value="1"/>
        </Hints>
      </DoubleVectorProperty>
      <IntVectorProperty name="Shade" command="SetShade"
          number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>Lights the volume, from Lights or else from the camera.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="BlendMode" value="0"/>
        </Hints>
      </IntVectorProperty>
      <DoubleVectorProperty name="Ambient" command="SetAmbient"
          number_of_elements="1" default_values="0.15" panel_visibility="advanced">
        <DoubleRangeDomain name="range" min="0" max="1"/>
        <Documentation>The share of its colour that the volume shows with no light, from 0 to
        1.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="BlendMode" value="0"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Shade" value="1"/>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Diffuse" command="SetDiffuse"
          number_of_elements="1" default_values="0.85" panel_visibility="advanced">
        <DoubleRangeDomain name="range" min="0" max="1"/>
        <Documentation>The share that it adds where it faces the light, from 0 to 1.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="BlendMode" value="0"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Shade" value="1"/>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Specular" command="SetSpecular"
          number_of_elements="1" default_values="0.2" panel_visibility="advanced">
        <DoubleRangeDomain name="range" min="0" max="1"/>
        <Documentation>The strength of highlights, from 0 to 1.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="BlendMode" value="0"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Shade" value="1"/>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="SpecularPower" command="SetSpecularPower"
          number_of_elements="1" default_values="20" panel_visibility="advanced">
        <DoubleRangeDomain name="range" min="0" max="128"/>
        <Documentation>The exponent of highlights: higher makes them smaller.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="BlendMode" value="0"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Shade" value="1"/>
        </Hints>
      </DoubleVectorProperty>
      <IntVectorProperty name="Shadows" command="SetShadows"
          number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Lets the volume cast soft shadows on itself from each light. It needs
        Shade.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="BlendMode" value="0"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Shade" value="1"/>
        </Hints>
      </IntVectorProperty>
      <DoubleVectorProperty name="AmbientOcclusion" command="SetAmbientOcclusion"
          number_of_elements="1" default_values="0">
        <DoubleRangeDomain name="range" min="0" max="1"/>
        <Documentation>How much hollows and wounds are darkened, from 0 to 1. It needs
        Shade.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="BlendMode" value="0"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Shade" value="1"/>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="OcclusionDistance" command="SetOcclusionDistance"
          number_of_elements="1" default_values="0" panel_visibility="advanced">
        <Documentation>How far away tissue still darkens a hollow, in the data's units of length.
        0 means about 16 voxels.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="BlendMode" value="0"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Shade" value="1"/>
        </Hints>
      </DoubleVectorProperty>
      <IntVectorProperty name="ImageSize" command="SetImageSize"
          number_of_elements="2" default_values="0 0">
        <Documentation>Width and height in pixels, up to 16384. 0 0 means 512 512.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Background" command="SetBackground"
          number_of_elements="4" default_values="0 0 0 0">
        <Documentation>Red, green, blue and opacity, from 0 to 1.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Quality" command="SetQuality"
          number_of_elements="1" default_values="0" panel_visibility="advanced">
        <EnumerationDomain name="enum">
          <Entry text="Still" value="0"/>
          <Entry text="Interactive" value="1"/>
        </EnumerationDomain>
        <Documentation>Still is for pictures to keep. Interactive is several times faster, and
        softer.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Backend" command="SetBackend"
          number_of_elements="1" default_values="0" panel_visibility="advanced">
        @BackendDomain@
        <Documentation>What does the work. Auto takes an NVIDIA GPU if there is one and the volume
        fits it. The field data Backend says which did.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Compression" command="SetCompression"
          number_of_elements="1" default_values="1" panel_visibility="advanced">
        <EnumerationDomain name="enum">
          <Entry text="LZO" value="1"/>
          <Entry text="None" value="0"/>
        </EnumerationDomain>
        <Documentation>How the ranks of a parallel server send each other their images. The picture
        is the same either way. None is faster on one machine or a fast network.</Documentation>
      </IntVectorProperty>
      <PropertyGroup label="Lighting">
        <Property name="Shade"/>
        <Property name="Shadows"/>
        <Property name="AmbientOcclusion"/>
        <Property name="OcclusionDistance"/>
        <Property name="Ambient"/>
        <Property name="Diffuse"/>
        <Property name="Specular"/>
        <Property name="SpecularPower"/>
      </PropertyGroup>
      <PropertyGroup label="Picture">
        <Property name="ImageSize"/>
        <Property name="Background"/>
        <Property name="Quality"/>
        <Property name="Backend"/>
        <Property name="Compression"/>
      </PropertyGroup>
      @CameraProperties@
      <Hints>
        <ShowInMenu category="Trocar" icon=":/Trocar/bone.svg"/>
        <PipelineIcon name="GEOMETRY"/>
        <View type="PictureView"/>
        <Representation view="PictureView" type="PictureRepresentation"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
