trocar_expand_xml(expanded RayTrace.xml RayTracedRepresentation.xml)
paraview_add_plugin(TrocarRayTrace
  VERSION "${Trocar_VERSION}"
  MODULES Trocar::RayTraceAdapters
  MODULE_FILES "${CMAKE_CURRENT_SOURCE_DIR}/Module/vtk.module"
  SERVER_MANAGER_XML NFFReader.xml ${expanded}
    ../Common/view/PictureView.xml ../Common/view/PictureWriter.xml
  XML_DOCUMENTATION ${TROCAR_GUI})
