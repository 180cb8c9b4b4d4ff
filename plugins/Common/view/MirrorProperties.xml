      <DoubleVectorProperty name="Reflection" command="SetReflection"
          number_of_elements="1" default_values="0">
        <DoubleRangeDomain name="range" min="0" max="1"/>
        <Documentation>The share of a mirror image that the surface adds, from 0 to
        1.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="RefractiveIndex" command="SetRefractiveIndex"
          number_of_elements="1" default_values="1">
        <DoubleRangeDomain name="range" min="1" max="2.5"/>
        <Documentation>Of what lies inside a surface that is not opaque: 1 bends no ray, water is
        1.33 and glass 1.5.</Documentation>
      </DoubleVectorProperty>
