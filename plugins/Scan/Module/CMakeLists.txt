find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
set(libraries)
foreach(name deflate nifti2 znz)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  list(APPEND libraries "${${name}_LIBRARY}")
endforeach()

vtk_module_add_module(Trocar::ScanAdapters
  FORCE_STATIC
  CLASSES vtkCleanScan vtkScanReader vtkScanWriter
  SOURCES BlockScan.cxx DicomFolder.cxx DicomOmissions.cxx DicomScan.cxx HelperCalls.cxx NiftiScan.cxx
    OrientationMarkers.cxx OrientedFilters.cxx OverwriteGuard.cxx Scan.cxx ScanFormats.cxx
    StateFiles.cxx StockProxies.cxx)
vtk_module_include(Trocar::ScanAdapters SYSTEM PRIVATE "${NIFTI_INCLUDE_DIR}")
vtk_module_link(Trocar::ScanAdapters PRIVATE TrocarCommon Trocar::scan ${libraries} ${CMAKE_DL_LIBS})
