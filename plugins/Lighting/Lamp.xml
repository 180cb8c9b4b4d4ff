<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <SourceProxy name="Lamp" class="vtkLamp">
      <Documentation short_help="One light, for the Lights input of other filters.">One light. Drag
      it into place, and give it to the Lights input of Multi Light or Shear Warp
      Image.</Documentation>
      <DoubleVectorProperty name="Position" command="SetPosition"
          number_of_elements="3" default_values="0 0 1" animateable="1">
        <Documentation>Where the lamp is, in world coordinates.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="FocalPoint" command="SetFocalPoint"
          number_of_elements="3" default_values="0 0 0" animateable="1">
        <Documentation>What it points at, in world coordinates.</Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Placement" panel_widget="InteractiveLine">
        <Property function="Point1WorldPosition" name="Position"/>
        <Property function="Point2WorldPosition" name="FocalPoint"/>
      </PropertyGroup>
      <DoubleVectorProperty name="Color" command="SetColor"
          number_of_elements="3" default_values="1 1 1" panel_widget="color_selector">
        <DoubleRangeDomain name="range" min="0 0 0" max="1 1 1"/>
        <Documentation>Times Intensity, it drives the diffuse and specular terms.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Intensity" command="SetIntensity"
          number_of_elements="1" default_values="1" animateable="1">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>1 lights a surface that faces it fully.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Radius" command="SetRadius"
          number_of_elements="1" default_values="0">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>The lamp's size. A larger lamp casts softer shadows in Ray
        Trace.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Positional" command="SetPositional"
          number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>Off, the light is directional: it shines the same way everywhere, with no cone
        and no attenuation.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="ConeAngle" command="SetConeAngle"
          number_of_elements="1" default_values="30">
        <DoubleRangeDomain name="range" min="0" max="180"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Positional" value="1"/>
        </Hints>
        <Documentation>Degrees from the axis to the edge of the beam; 90 or more shines
        everywhere.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Exponent" command="SetExponent"
          number_of_elements="1" default_values="1">
        <DoubleRangeDomain name="range" min="0"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Positional" value="1"/>
        </Hints>
        <Documentation>The power of the cosine of the angle from the axis; higher is a tighter
        spot.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Attenuation" command="SetAttenuation"
          number_of_elements="3" default_values="1 0 0">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="Positional" value="1"/>
        </Hints>
        <Documentation>The light is divided by the first, plus the second times the distance, plus
        the third times its square.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Ambient" command="SetAmbient"
          number_of_elements="3" default_values="0 0 0" panel_widget="color_selector"
          panel_visibility="advanced">
        <DoubleRangeDomain name="range" min="0 0 0" max="1 1 1"/>
        <Documentation>What it adds to every surface in its beam, whichever way that
        faces.</Documentation>
      </DoubleVectorProperty>
      <Hints>
        <ShowInMenu category="Trocar" icon=":/Trocar/lamp.svg"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
