<ServerManagerConfiguration>
  <ProxyGroup name="misc">
    <SourceProxy name="ScanSurvey" class="vtkScanSurvey">
      <InputProperty name="Input" command="SetInputConnection">
        <Documentation>The scan.</Documentation>
      </InputProperty>
      <StringVectorProperty name="Scalars" command="SetInputArrayToProcess"
          number_of_elements="5" element_types="0 0 0 0 2"
          default_values=";;;0" default_values_delimiter=";">
        <Documentation>The array that is drawn.</Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="Preset" command="SetPreset"
          number_of_elements="1" default_values="0">
        <Documentation>Numbered as for Shear Warp Image.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="OpacityPoints" command="GetOpacityPoints" information_only="1"
          si_class="vtkSIDataArrayProperty">
        <Documentation>Rows of a value and its opacity over a millimetre.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="ColorPoints" command="GetColorPoints" information_only="1"
          si_class="vtkSIDataArrayProperty">
        <Documentation>Rows of a value, red, green and blue.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Window" command="GetWindow" information_only="1"
          number_of_elements="2" default_values="0 0">
        <SimpleDoubleInformationHelper/>
        <Documentation>The values that are black and white on a slice.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Nearest" command="GetNearest" information_only="1"
          number_of_elements="1" default_values="0">
        <SimpleIntInformationHelper/>
        <Documentation>Whether the preset is to be drawn without interpolation.</Documentation>
      </IntVectorProperty>
      <StringVectorProperty name="Modality" command="GetModality" information_only="1"
          number_of_elements="1" default_values="Unknown">
        <SimpleStringInformationHelper/>
        <Documentation>CT, MR, PET, Dose, Labels or Unknown.</Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="Masked" command="GetMasked" information_only="1"
          number_of_elements="1" default_values="0">
        <SimpleIntInformationHelper/>
        <Documentation>Whether it is a CT in which all but one structure is 0.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Inverted" command="GetInverted" information_only="1"
          number_of_elements="1" default_values="0">
        <SimpleIntInformationHelper/>
        <Documentation>Whether slices are to show low values bright.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="IndexToWorld" command="GetIndexToWorld" information_only="1"
          number_of_elements="16" default_values="0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0">
        <SimpleDoubleInformationHelper/>
        <Documentation>Rows of the matrix that places a voxel, counted from 0.</Documentation>
      </DoubleVectorProperty>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
