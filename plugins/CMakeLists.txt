set(CMAKE_CXX_STANDARD 17)
set(components RemotingViews RemotingServerManager RemotingCore VTKExtensionsIOCore protobuf)
find_package(ParaView 5.11 REQUIRED COMPONENTS ${components})
set(names ChainMail Contour Lighting RayTrace Scan ShearWarp)
if(TROCAR_GUI AND PARAVIEW_USE_QT)
  find_package(ParaView REQUIRED COMPONENTS ${components} pqApplicationComponents)
  # ParaView's CMake packages refer to these targets but do not define them. Only ParaView's own
  # libraries use them, so empty targets are enough.
  foreach(target Boost::boost LibPROJ::LibPROJ LibXml2::LibXml2 NetCDF::NetCDF hdf5::hdf5 hdf5::hdf5_hl)
    if(NOT TARGET ${target})
      add_library(${target} INTERFACE IMPORTED)
    endif()
  endforeach()
  list(APPEND names Tools)
else()
  set(TROCAR_GUI OFF)
endif()
include(GNUInstallDirs)

include(Common/Xml.cmake)
add_subdirectory(Common)

# Every plugin lands in lib/trocar/<Name>/<Name>.so of the build folder, ready for PV_PLUGIN_PATH.
set(BUILD_SHARED_LIBS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
list(TRANSFORM names REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/\\0/paraview.plugin")
paraview_plugin_scan(
  PLUGIN_FILES ${names}
  PROVIDES_PLUGINS plugins
  ENABLE_BY_DEFAULT ON)
paraview_plugin_build(
  PLUGINS ${plugins}
  LIBRARY_DESTINATION lib
  LIBRARY_SUBDIRECTORY trocar)

set(version ${ParaView_VERSION_MAJOR}.${ParaView_VERSION_MINOR})
add_subdirectory(Scan/Helper)
add_custom_target(plugins DEPENDS TrocarScanHelper)
# ParaView opens a small loader, <Name>.so, which opens the plugin itself; see Common/Loader.c.
foreach(plugin IN LISTS plugins)
  set(host ParaView::RemotingCore)
  if(plugin STREQUAL TrocarTools)
    set(host ParaView::pqCore)
  endif()
  set_target_properties(${plugin} PROPERTIES OUTPUT_NAME ${plugin}-paraview-${version})
  add_library(${plugin}Loader MODULE Common/Loader.c)
  set_target_properties(${plugin}Loader PROPERTIES PREFIX "" OUTPUT_NAME ${plugin}
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/trocar/${plugin}")
  target_link_libraries(${plugin}Loader PRIVATE ${CMAKE_DL_LIBS})
  target_compile_definitions(${plugin}Loader PRIVATE
    TRC_NAME="${plugin}" TRC_PARAVIEW_VERSION="${version}" TRC_PLUGIN_FILE="$<TARGET_FILE_NAME:${plugin}>"
    TRC_PARAVIEW_LIBRARY="$<TARGET_SONAME_FILE_NAME:ParaView::RemotingCore>"
    TRC_HOST_LIBRARY="$<TARGET_SONAME_FILE_NAME:${host}>")
  add_dependencies(plugins ${plugin} ${plugin}Loader)
endforeach()

get_target_property(program ParaView::pvserver LOCATION)
cmake_path(GET program PARENT_PATH programs)
cmake_path(GET programs PARENT_PATH prefix)
file(WRITE "${PROJECT_BINARY_DIR}/paraview.txt" "${version}\n${prefix}\n")
if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set_property(CACHE CMAKE_INSTALL_PREFIX PROPERTY VALUE "${prefix}")
endif()
set(TROCAR_PARAVIEW_VERSION ${version} PARENT_SCOPE)
set(TROCAR_PLUGIN_NAMES ${plugins} PARENT_SCOPE)
