paraview_add_plugin(TrocarScan
  VERSION "${Trocar_VERSION}"
  MODULES Trocar::ScanAdapters
  MODULE_FILES "${CMAKE_CURRENT_SOURCE_DIR}/Module/vtk.module"
  SERVER_MANAGER_XML CleanScan.xml ScanReader.xml NIfTIWriter.xml
  XML_DOCUMENTATION ${TROCAR_GUI})
