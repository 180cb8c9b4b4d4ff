add_library(TrocarCommon STATIC
  Algorithms.cxx Arrays.cxx Backend.cxx Changes.cxx FrameJob.cxx LightFile.cxx Lights.cxx
  LightTable.cxx Maps.cxx Modality.cxx Pool.cxx Quad.cxx RangedArray.cxx Ranks.cxx SceneFields.cxx
  SpreadImage.cxx TranslucentLayer.cxx ViewImage.cxx Volume.cxx World.cxx)
target_include_directories(TrocarCommon PUBLIC "${PROJECT_SOURCE_DIR}/plugins"
  PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(TrocarCommon PUBLIC Trocar::anatomy Trocar::nff Trocar::raytrace VTK::RenderingOpenGL2
  PRIVATE ParaView::VTKExtensionsIOCore VTK::FiltersGeometry VTK::IOInfovis VTK::ParallelCore)
set_target_properties(TrocarCommon PROPERTIES CXX_VISIBILITY_PRESET hidden)
