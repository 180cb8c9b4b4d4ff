<ServerManagerConfiguration>
  <ProxyGroup name="writers">
    <WriterProxy name="ScanWriter" label="Scan Writer" class="vtkScanWriter" supports_parallel="1">
      <Documentation short_help="Writes a scan as NIfTI, with its orientation.">Writes one array of an
      image as NIfTI, in the place and orientation that it has. Its coordinates are taken to be
      millimetres to the patient's left, back and head.</Documentation>
      <InputProperty name="Input" command="SetInputConnection" panel_visibility="never">
        <DataTypeDomain name="input_type" composite_data_supported="0">
          <DataType value="vtkImageData"/>
        </DataTypeDomain>
        <InputArrayDomain name="input_array" attribute_type="any"/>
        <Documentation>The scan.</Documentation>
      </InputProperty>
      <StringVectorProperty name="FileName" command="SetFileName"
          number_of_elements="1" panel_visibility="never">
        <Documentation>Ends in .nii, or in .nii.gz to be compressed. A file that is there stays as it
        was if writing fails.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="Scalars" command="SetInputArrayToProcess"
          number_of_elements="5" element_types="0 0 0 0 2"
          default_values=";;;0" default_values_delimiter=";">
        <ArrayListDomain name="array_list" attribute_type="Scalars" input_domain_name="input_array">
          <RequiredProperties>
            <Property function="Input" name="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Documentation>The point or cell array to write. A NIfTI file holds one.</Documentation>
      </StringVectorProperty>
      <Hints>
        <!-- ParaView 5.11 looks at the last extension only. -->
        <WriterFactory extensions="nii.gz nii gz" file_description="NIfTI scans"/>
      </Hints>
    </WriterProxy>
    <WriterProxy name="SegmentationWriter" label="Segmentation Writer" class="vtkScanWriter"
        supports_parallel="1">
      <Documentation short_help="Writes labels for 3D Slicer.">Writes labels as a segmentation of 3D
      Slicer's, with their names, colours and layers.</Documentation>
      <InputProperty name="Input" command="SetInputConnection" panel_visibility="never">
        <DataTypeDomain name="input_type" composite_data_supported="0">
          <DataType value="vtkImageData"/>
        </DataTypeDomain>
        <Documentation>A label image, or a scan with the array Labels.</Documentation>
      </InputProperty>
      <StringVectorProperty name="FileName" command="SetFileName"
          number_of_elements="1" panel_visibility="never">
        <Documentation>Ends in .seg.nrrd. A file that is there stays as it was if writing fails.</Documentation>
      </StringVectorProperty>
      <Hints>
        <WriterFactory extensions="seg.nrrd nrrd" file_description="3D Slicer segmentations"/>
      </Hints>
    </WriterProxy>
    <WriterProxy name="StructureSetWriter" label="Structure Set Writer" class="vtkScanWriter"
        supports_parallel="1">
      <Documentation short_help="Writes an RT Structure Set.">Writes labels or outlines as a DICOM RT
      Structure Set. It refers to the DICOM series that they were made from, and so holds the patient's
      name, ID and date of birth.</Documentation>
      <InputProperty name="Input" command="SetInputConnection" panel_visibility="never">
        <DataTypeDomain name="input_type" composite_data_supported="0">
          <DataType value="vtkImageData"/>
          <DataType value="vtkPolyData"/>
        </DataTypeDomain>
        <Documentation>A scan with the array Labels, or the lines of Marching Squares.</Documentation>
      </InputProperty>
      <StringVectorProperty name="FileName" command="SetFileName"
          number_of_elements="1" panel_visibility="never">
        <Documentation>Ends in .dcm. A file that is there stays as it was if writing fails.</Documentation>
      </StringVectorProperty>
      <Hints>
        <WriterFactory extensions="dcm" file_description="RT Structure Sets, which name the patient"/>
      </Hints>
    </WriterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
