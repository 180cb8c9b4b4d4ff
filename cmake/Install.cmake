# What `cmake --install` and CPack put in place: the components `plugins` and `cores`.
include(CMakePackageConfigHelpers)

set(cores anatomy base chainmail contour lighting nff overlay raytrace scan shearwarp solid)
list(TRANSFORM cores PREPEND trocar_)
install(TARGETS ${cores} EXPORT Trocar COMPONENT cores
  ARCHIVE DESTINATION lib INCLUDES DESTINATION include/trocar)
foreach(header
    anatomy/anatomy anatomy/profile anatomy/tissues
    base/box base/buffer base/camera base/geometry base/image base/list base/parallel base/ranks base/shapes
    base/shares base/sight base/statistics base/status base/tuples base/volume
    chainmail/chainmail contour/contour contour/metaballs contour/svg
    lighting/lighting lighting/normals lighting/rigs lighting/vertices raytrace/raytrace raytrace/shadows
    raytrace/world overlay/overlay overlay/structures shearwarp/presets shearwarp/shearwarp solid/solid)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES filters/${header}.h DESTINATION include/trocar/${folder} COMPONENT cores)
endforeach()
install(FILES readers/nff/nff.h DESTINATION include/trocar/nff COMPONENT cores)
install(FILES readers/scan/scan.h DESTINATION include/trocar/scan COMPONENT cores)
install(EXPORT Trocar NAMESPACE Trocar:: FILE TrocarTargets.cmake DESTINATION lib/cmake/Trocar
  COMPONENT cores)
write_basic_package_version_file(TrocarConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/TrocarConfig.cmake "${PROJECT_BINARY_DIR}/TrocarConfigVersion.cmake"
  DESTINATION lib/cmake/Trocar COMPONENT cores)
if(NOT TROCAR_PLUGINS)
  return()
endif()

# ParaView loads what is in `plugins` beside its programs, so its own prefix needs no setting.
set(folder lib/trocar/paraview-${TROCAR_PARAVIEW_VERSION})
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/links")
foreach(plugin IN LISTS TROCAR_PLUGIN_NAMES)
  install(TARGETS ${plugin} ${plugin}Loader LIBRARY DESTINATION ${folder}/${plugin} COMPONENT plugins)
  file(CREATE_LINK ../../${folder}/${plugin} "${PROJECT_BINARY_DIR}/links/${plugin}" SYMBOLIC)
  install(FILES "${PROJECT_BINARY_DIR}/links/${plugin}" DESTINATION bin/plugins COMPONENT plugins)
endforeach()
install(TARGETS TrocarScanHelper RUNTIME DESTINATION ${folder}/TrocarScan COMPONENT plugins)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION share/doc/trocar COMPONENT plugins)
install(DIRECTORY docs examples scenes DESTINATION share/doc/trocar COMPONENT plugins)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME trocar-paraview${TROCAR_PARAVIEW_VERSION})
set(CPACK_PACKAGE_FILE_NAME ${CPACK_PACKAGE_NAME}-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "ParaView plugins to draw, cut, pull and measure CT and MR scans")
set(CPACK_PACKAGE_DESCRIPTION "${CPACK_PACKAGE_DESCRIPTION_SUMMARY}, with the C libraries behind them.")
set(CPACK_PACKAGE_CONTACT "Trocar" CACHE STRING "The maintainer that a package names")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "paraview (>= ${TROCAR_PARAVIEW_VERSION}), paraview (<< ${TROCAR_PARAVIEW_VERSION}.999)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3-paraview, libqt5svg5, libqt5sql5-sqlite")
include(CPack)
