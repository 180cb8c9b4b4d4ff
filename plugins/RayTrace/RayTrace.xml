<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="RayTrace" label="Ray Trace" class="vtkRayTrace">
      <Documentation short_help="Ray-traces surfaces to a picture, without OpenGL.">Draws an NFF scene
      or any surfaces with shadows, reflection and refraction. The output is image data with the
      8-bit point array RGBA, which Save Data writes as PNG.</Documentation>
      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
        </DataTypeDomain>
        <InputArrayDomain name="colors" attribute_type="any" number_of_components="3,4" optional="1"/>
        <Documentation>The surface, or a group of them.</Documentation>
      </InputProperty>
      <InputProperty name="Lights" command="AddInputConnection" port_index="1"
          clean_command="RemoveAllLights" multiple_input="1">
        @LightsDomains@
        <Documentation>Any number of lamps, point sets and tables of lights. With none, the lights
        are the scene file's, or else three that stand around the camera.</Documentation>
        <Hints><Optional/></Hints>
      </InputProperty>
      <IntVectorProperty name="Sampling" command="SetSampling"
          number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry text="Adaptive" value="0"/>
          <Entry text="Center" value="1"/>
          <Entry text="SPD" value="2"/>
        </EnumerationDomain>
        <Documentation>Adaptive traces the pixels' corners, and eight more rays where those differ.
        Center traces one ray a pixel. SPD traces the corners and every ray however faint, as
        Haines's benchmark prescribes.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="MaxDepth" command="SetMaxDepth"
          number_of_elements="1" default_values="5">
        <IntRangeDomain name="range" min="1" max="16"/>
        <Documentation>How many surfaces a path may meet, from 1 to 16.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Shadows" command="SetShadows"
          number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>Lets surfaces hide lights from each other.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="LampAngle" command="SetLampAngle"
          number_of_elements="1" default_values="0">
        <DoubleRangeDomain name="range" min="0" max="90"/>
        <Documentation>How wide the lights look, in degrees, unless they have a radius. 0 gives hard
        shadows, and 15 those of a surgical lamp.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="AmbientOcclusion" command="SetAmbientOcclusion"
          number_of_elements="1" default_values="0">
        <DoubleRangeDomain name="range" min="0" max="1"/>
        <Documentation>How much darker hollows and creases are than open surfaces.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="OcclusionDistance" command="SetOcclusionDistance"
          number_of_elements="1" default_values="0" panel_visibility="advanced">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>How far away a surface still darkens another. 0 is a twentieth of the
        scene's diagonal.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Fresnel" command="SetFresnel"
          number_of_elements="1" default_values="0" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>Makes what refracts reflect more at a slant, as glass does.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Backend" command="SetBackend"
          number_of_elements="1" default_values="0" panel_visibility="advanced">
        @BackendDomain@
        <Documentation>What does the work. Auto takes an NVIDIA GPU if there is one and the scene
        fits it.</Documentation>
      </IntVectorProperty>
      @MirrorProperties@
      <StringVectorProperty name="ColorArray" command="SetColorArray"
          number_of_elements="1" default_values="Auto">
        <ArrayListDomain name="array_list" input_domain_name="colors" none_string="Auto">
          <RequiredProperties><Property function="Input" name="Input"/></RequiredProperties>
        </ArrayListDomain>
        <Documentation>A point or cell array of colours that replaces Color. Bytes go up to 255, and
        fractions to 1. Auto takes the active scalars or the array Color, if that has three or four
        bytes.</Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="Color" command="SetColor"
          number_of_elements="3" default_values="1 1 1" panel_widget="color_selector">
        <DoubleRangeDomain name="range" min="0 0 0" max="1 1 1"/>
        <Documentation>Of a surface that has no array of colours.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Opacity" command="SetOpacity"
          number_of_elements="1" default_values="1">
        <DoubleRangeDomain name="range" min="0" max="1"/>
        <Documentation>From 0 to 1. The rest of the light passes through, into shadows
        too.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Ambient" command="SetAmbient"
          number_of_elements="1" default_values="0.15" panel_visibility="advanced">
        <DoubleRangeDomain name="range" min="0" max="1"/>
        <Documentation>The share of its colour that a surface shows with no light, from 0 to
        1.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Diffuse" command="SetDiffuse"
          number_of_elements="1" default_values="0.75" panel_visibility="advanced">
        <DoubleRangeDomain name="range" min="0" max="1"/>
        <Documentation>The share that it adds where it faces a light, from 0 to 1.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Specular" command="SetSpecular"
          number_of_elements="1" default_values="0.2" panel_visibility="advanced">
        <DoubleRangeDomain name="range" min="0" max="1"/>
        <Documentation>The strength of highlights, from 0 to 1.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="SpecularPower" command="SetSpecularPower"
          number_of_elements="1" default_values="40" panel_visibility="advanced">
        <DoubleRangeDomain name="range" min="0" max="128"/>
        <Documentation>The exponent of highlights: higher makes them smaller.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Materials" command="AddToTable"
          si_class="vtkSIRayTraceTableProperty" repeat_command="1"
          number_of_elements_per_command="8">
        <Documentation>Gives blocks of a group their own looks. Each row has a block, counted from 0,
        then its red, green, blue, opacity, specular amount and reflection, from 0 to 1, and its
        refractive index.</Documentation>
        <Hints>
          <AllowRestoreDefaults/>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Block"/>
            <ComponentLabel component="1" label="Red"/>
            <ComponentLabel component="2" label="Green"/>
            <ComponentLabel component="3" label="Blue"/>
            <ComponentLabel component="4" label="Opacity"/>
            <ComponentLabel component="5" label="Specular"/>
            <ComponentLabel component="6" label="Reflection"/>
            <ComponentLabel component="7" label="Refractive Index"/>
          </ShowComponentLabels>
        </Hints>
      </DoubleVectorProperty>
      <IntVectorProperty name="ImageSize" command="SetImageSize"
          number_of_elements="2" default_values="0 0">
        <Documentation>Width and height in pixels, up to 16384. 0 0 means the scene file's, or else
        512 512.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Background" command="SetBackground"
          number_of_elements="4" default_values="-1 -1 -1 -1">
        <Documentation>Red, green, blue and opacity, from 0 to 1. All -1 means the scene file's
        colour, or else transparent.</Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Rays">
        <Property name="Sampling"/>
        <Property name="MaxDepth"/>
        <Property name="Shadows"/>
        <Property name="LampAngle"/>
        <Property name="AmbientOcclusion"/>
        <Property name="OcclusionDistance"/>
        <Property name="Fresnel"/>
      </PropertyGroup>
      <PropertyGroup label="Material">
        <Property name="ColorArray"/>
        <Property name="Color"/>
        <Property name="Opacity"/>
        <Property name="Ambient"/>
        <Property name="Diffuse"/>
        <Property name="Specular"/>
        <Property name="SpecularPower"/>
        <Property name="Reflection"/>
        <Property name="RefractiveIndex"/>
        <Property name="Materials"/>
      </PropertyGroup>
      <PropertyGroup label="Picture">
        <Property name="ImageSize"/>
        <Property name="Background"/>
        <Property name="Backend"/>
      </PropertyGroup>
      @CameraProperties@
      <Hints>
        <ShowInMenu category="Trocar" icon=":/Trocar/raytrace.svg"/>
        <PipelineIcon name="GEOMETRY"/>
        <View type="PictureView"/>
        <Representation view="PictureView" type="PictureRepresentation"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
