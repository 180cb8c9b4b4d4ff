add_library(TrocarCommon STATIC
  Algorithms.cxx Arrays.cxx Changes.cxx Lights.cxx LightTable.cxx Maps.cxx Pool.cxx Quad.cxx
  SceneFields.cxx TranslucentLayer.cxx ViewImage.cxx Volume.cxx World.cxx)
target_include_directories(TrocarCommon PUBLIC "${PROJECT_SOURCE_DIR}/plugins")
target_link_libraries(TrocarCommon PUBLIC Trocar::nff Trocar::raytrace VTK::RenderingOpenGL2
  PRIVATE ParaView::VTKExtensionsIOCore VTK::FiltersGeometry VTK::IOInfovis)
set_target_properties(TrocarCommon PROPERTIES CXX_VISIBILITY_PRESET hidden)
