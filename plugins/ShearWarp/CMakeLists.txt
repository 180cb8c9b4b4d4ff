trocar_expand_xml(expanded ShearWarpImage.xml ShearWarpRepresentation.xml)
paraview_add_plugin(TrocarShearWarp
  VERSION "${Trocar_VERSION}"
  MODULES Trocar::ShearWarpAdapters
  MODULE_FILES "${CMAKE_CURRENT_SOURCE_DIR}/Module/vtk.module"
  SERVER_MANAGER_XML ${expanded} ScanSurvey.xml
    ../Common/view/PictureView.xml ../Common/view/PictureWriter.xml
  XML_DOCUMENTATION ${TROCAR_GUI})
