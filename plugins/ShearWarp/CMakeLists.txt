paraview_add_plugin(TrocarShearWarp
  VERSION "${Trocar_VERSION}"
  MODULES Trocar::ShearWarpAdapters
  MODULE_FILES "${CMAKE_CURRENT_SOURCE_DIR}/Module/vtk.module"
  SERVER_MANAGER_XML ShearWarpImage.xml ShearWarpRepresentation.xml
  XML_DOCUMENTATION OFF)
