      <!-- The camera of RayTrace and ShearWarpImage; see CameraProperties.h. -->
      <DoubleVectorProperty name="CameraPosition" command="SetCameraPosition"
          number_of_elements="3" default_values="0 0 0">
        <Documentation>In world coordinates. While it equals the focal point, the camera is the
        scene file's, or else frames the whole input from the front.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="CameraFocalPoint" command="SetCameraFocalPoint"
          number_of_elements="3" default_values="0 0 0">
        <Documentation>The point in the middle of the picture, in world coordinates.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="CameraViewUp" command="SetCameraViewUp"
          number_of_elements="3" default_values="0 1 0">
        <Documentation>The direction that is up in the picture.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="CameraParallelProjection" command="SetCameraParallelProjection"
          number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Draws without perspective.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="CameraViewAngle" command="SetCameraViewAngle"
          number_of_elements="1" default_values="30">
        <DoubleRangeDomain name="range" min="0" max="179"/>
        <Documentation>Degrees from the bottom of the picture to its top.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="CameraParallelProjection" value="0"/>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="CameraParallelScale" command="SetCameraParallelScale"
          number_of_elements="1" default_values="1">
        <DoubleRangeDomain name="range" min="0"/>
        <Documentation>Half the picture's height, in the data's units of length.</Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
              property="CameraParallelProjection" value="1"/>
        </Hints>
      </DoubleVectorProperty>
      <PropertyGroup label="Camera">
        <Property name="CameraPosition"/>
        <Property name="CameraFocalPoint"/>
        <Property name="CameraViewUp"/>
        <Property name="CameraParallelProjection"/>
        <Property name="CameraViewAngle"/>
        <Property name="CameraParallelScale"/>
      </PropertyGroup>
