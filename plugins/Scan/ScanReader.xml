<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <SourceProxy name="ScanReader" label="Scan Reader" class="vtkScanReader">
      <Documentation short_help="Opens a CT or MR scan in patient coordinates.">Opens a DICOM series,
      or a NIfTI, NRRD or MetaImage file, as the point array Values. It has real values, such as
      Hounsfield units, and is in millimetres, with x to the patient's left, y to the back and z to
      the head. Tilted or unevenly spaced slices are resampled. It also opens segmentations, as labels, and
      RT Structure Sets, as outlines.</Documentation>
      <StringVectorProperty name="FileName" command="SetFileName"
          number_of_elements="1" panel_visibility="never">
        <FileListDomain name="files"/>
        <Documentation>The scan. For DICOM, any file of the series, or a folder.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="SeriesNames" command="GetSeriesNames" information_only="1"
          si_class="vtkSIDataArrayProperty" panel_visibility="never">
        <Documentation>Auto, and then each DICOM series in the folder, with Auto's first.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="Series" command="SetSeries"
          number_of_elements="1" default_values="Auto">
        <StringListDomain name="list">
          <RequiredProperties>
            <Property function="ArrayList" name="SeriesNames"/>
          </RequiredProperties>
        </StringListDomain>
        <Documentation>Which DICOM series to open, by its name or number. Auto is that of the chosen
        file, or the one with the most slices in the chosen folder.</Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="Modality" command="SetModality"
          number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry text="Auto" value="0"/>
          <Entry text="CT" value="1"/>
          <Entry text="MR" value="2"/>
          <Entry text="PET" value="3"/>
          <Entry text="Dose" value="4"/>
          <Entry text="Labels" value="5"/>
          <Entry text="Unknown" value="6"/>
        </EnumerationDomain>
        <Documentation>What the scan shows, which decides the presets of every Trocar filter. Auto
        takes it from the file where that says, and otherwise from the values.</Documentation>
      </IntVectorProperty>
      <StringVectorProperty name="LabelTable" command="SetLabelTable"
          number_of_elements="1" default_values="" panel_visibility="advanced">
        <FileListDomain name="files"/>
        <Documentation>A text file that names the labels of a label map. Each row has a label, its name,
        and perhaps its red, green and blue. If this is empty, a .tsv, .csv, .txt or .ctbl file with
        the map's name is used.</Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="ConvertToSUV" label="Convert To SUV" command="SetConvertToSUV"
          number_of_elements="1" default_values="1" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>Turns a PET in Bq/ml into standardised uptake values by body weight, if its header
        has all that this needs. The field data Unit tells which you got.</Documentation>
      </IntVectorProperty>
      <Hints>
        <!-- DICOM files may have any name. ParaView tries the reader on every path that contains
             one of the patterns, and "/" is in all of them. Its file dialog lists only the names
             that match a pattern as a whole. -->
        <ReaderFactory extensions="nii nii.gz hdr img nrrd nhdr mha mhd dcm dicom ima seg"
            filename_patterns="*[0-9] DICOMDIR /" file_description="CT and MR scans"/>
        <ReaderFactory filename_patterns="/" is_directory="1" file_description="DICOM folders"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
