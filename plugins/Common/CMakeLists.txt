add_library(TrocarCommon STATIC
  Algorithms.cxx Changes.cxx Lights.cxx Maps.cxx TranslucentLayer.cxx ViewImage.cxx Volume.cxx)
target_include_directories(TrocarCommon PUBLIC "${PROJECT_SOURCE_DIR}/plugins")
target_link_libraries(TrocarCommon PUBLIC Trocar::lighting VTK::RenderingOpenGL2)
set_target_properties(TrocarCommon PROPERTIES CXX_VISIBILITY_PRESET hidden)
