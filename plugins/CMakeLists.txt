set(CMAKE_CXX_STANDARD 17)
find_package(ParaView 5.11 REQUIRED COMPONENTS RemotingViews RemotingServerManager RemotingCore
  VTKExtensionsIOCore protobuf)
include(GNUInstallDirs)

include(Common/Xml.cmake)
add_subdirectory(Common)

# Every plugin lands in lib/trocar/<Name>/<Name>.so of the build folder, ready for PV_PLUGIN_PATH.
set(BUILD_SHARED_LIBS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
paraview_plugin_scan(
  PLUGIN_FILES
    "${CMAKE_CURRENT_SOURCE_DIR}/ChainMail/paraview.plugin"
    "${CMAKE_CURRENT_SOURCE_DIR}/Contour/paraview.plugin"
    "${CMAKE_CURRENT_SOURCE_DIR}/Lighting/paraview.plugin"
    "${CMAKE_CURRENT_SOURCE_DIR}/RayTrace/paraview.plugin"
    "${CMAKE_CURRENT_SOURCE_DIR}/ShearWarp/paraview.plugin"
  PROVIDES_PLUGINS plugins
  ENABLE_BY_DEFAULT ON)
paraview_plugin_build(
  PLUGINS ${plugins}
  LIBRARY_DESTINATION lib
  LIBRARY_SUBDIRECTORY trocar)
add_custom_target(plugins DEPENDS ${plugins})
