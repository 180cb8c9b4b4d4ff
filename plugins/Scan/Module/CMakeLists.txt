find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
find_path(TEEM_INCLUDE_DIR teem/nrrd.h REQUIRED)
set(libraries)
foreach(name deflate nifti2 teem znz)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  list(APPEND libraries "${${name}_LIBRARY}")
endforeach()

vtk_module_add_module(Trocar::ScanAdapters
  FORCE_STATIC
  CLASSES vtkAddOverlay vtkCleanScan vtkScanReader vtkScanSurface vtkScanWriter
  SOURCES GatheredImage.cxx OrientationMarkers.cxx OrientedFilters.cxx Outlines.cxx StateFiles.cxx
    StockProxies.cxx
    reading/BlockScan.cxx reading/DicomFolder.cxx reading/DicomOmissions.cxx reading/DicomScan.cxx
    reading/HelperCalls.cxx reading/LabelTableFile.cxx reading/NiftiScan.cxx reading/Scan.cxx
    reading/ScanFormats.cxx reading/SegmentationScan.cxx reading/StructureSet.cxx
    writing/NiftiWriter.cxx writing/OverwriteGuard.cxx writing/SlicerWriter.cxx
    writing/StructureSetWriter.cxx)
vtk_module_include(Trocar::ScanAdapters SYSTEM PRIVATE "${NIFTI_INCLUDE_DIR}" "${TEEM_INCLUDE_DIR}")
vtk_module_link(Trocar::ScanAdapters PRIVATE TrocarCommon Trocar::scan Trocar::solid ${libraries}
  ${CMAKE_DL_LIBS})
