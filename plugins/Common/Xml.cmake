# Expands the given XML files into the build folder, and sets `result` to the new paths. ParaView's
# XML has no includes, so this replaces @Name@ with the fragment Name.xml from the list below. It also
# repeats an Extension of GeometryRepresentation for unstructured and structured grids.
function(trocar_expand_xml result)
  set(paths)
  foreach(stem lights/LightsDomains view/BackendDomain view/CameraProperties view/MirrorProperties)
    cmake_path(GET stem FILENAME name)
    set(fragment "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${stem}.xml")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${fragment}")
    file(READ "${fragment}" ${name})
  endforeach()
  foreach(file IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    string(REGEX REPLACE "<Extension name=\"Geometry(.*</Extension>)"
      "\\0 <Extension name=\"UnstructuredGrid\\1 <Extension name=\"StructuredGrid\\1" text "${text}")
    file(CONFIGURE OUTPUT ${file} CONTENT "${text}" @ONLY)
    list(APPEND paths "${CMAKE_CURRENT_BINARY_DIR}/${file}")
  endforeach()
  set(${result} ${paths} PARENT_SCOPE)
endfunction()
