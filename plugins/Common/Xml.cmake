# ParaView's XML cannot include other XML, so these write whole files to the build folder.

# Fills in @CAMERA_PROPERTIES@.
function(trocar_add_camera_properties file)
  set(shared "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CameraProperties.xml")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${shared}")
  file(READ "${shared}" CAMERA_PROPERTIES)
  configure_file(${file} ${file} @ONLY)
endfunction()

# Repeats the Extension of GeometryRepresentation for the surfaces of grids.
function(trocar_extend_all_surfaces file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  string(REGEX REPLACE "<Extension name=\"Geometry(.*</Extension>)"
    "\\0 <Extension name=\"UnstructuredGrid\\1 <Extension name=\"StructuredGrid\\1" text "${text}")
  file(CONFIGURE OUTPUT ${file} CONTENT "${text}" @ONLY)
endfunction()
