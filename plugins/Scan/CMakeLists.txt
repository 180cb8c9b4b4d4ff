paraview_add_plugin(TrocarScan
  VERSION "${Trocar_VERSION}"
  REQUIRED_ON_CLIENT # which draws the direction letters, and writes state files
  MODULES Trocar::ScanAdapters
  MODULE_FILES "${CMAKE_CURRENT_SOURCE_DIR}/Module/vtk.module"
  SERVER_MANAGER_XML AddOverlay.xml CleanScan.xml ScanReader.xml ScanSurface.xml Writers.xml
  XML_DOCUMENTATION ${TROCAR_GUI})
