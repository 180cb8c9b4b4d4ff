# Debian's CMake packages for these two name programs that they do not install.
find_path(GDCM_INCLUDE_DIR gdcmImageReader.h PATH_SUFFIXES gdcm-3.2 gdcm-3.0 REQUIRED)
find_path(TEEM_INCLUDE_DIR teem/nrrd.h REQUIRED)
set(libraries)
foreach(name gdcmMSFF gdcmDSED gdcmDICT gdcmCommon teem)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  list(APPEND libraries "${${name}_LIBRARY}")
endforeach()

add_executable(TrocarScanHelper DicomFrames.cxx DicomHeader.cxx DicomPixels.cxx DicomText.cxx
  DicomValues.cxx Injection.cxx main.cxx MetaImage.cxx Nrrd.cxx Segmentation.cxx StructureSet.cxx
  StructureSetWriter.cxx)
target_include_directories(TrocarScanHelper SYSTEM PRIVATE "${GDCM_INCLUDE_DIR}" "${TEEM_INCLUDE_DIR}")
target_link_libraries(TrocarScanHelper PRIVATE Trocar::overlay Trocar::scan VTK::metaio ${libraries})
set_target_properties(TrocarScanHelper PROPERTIES OUTPUT_NAME trocar-scan-helper
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/trocar/TrocarScan")
