set(TROCAR_HEAD_CT_ARCHIVE /usr/share/doc/invesalius-examples/examples/Cranium.inv3)
set(head_ct "${CMAKE_CURRENT_BINARY_DIR}/head_ct.raw")
if(EXISTS "${TROCAR_HEAD_CT_ARCHIVE}" AND NOT EXISTS "${head_ct}")
  file(ARCHIVE_EXTRACT INPUT "${TROCAR_HEAD_CT_ARCHIVE}" DESTINATION "${CMAKE_CURRENT_BINARY_DIR}"
    PATTERNS "*/matrix.dat")
  file(GLOB extracted "${CMAKE_CURRENT_BINARY_DIR}/*/matrix.dat")
  file(RENAME "${extracted}" "${head_ct}")
endif()

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
add_library(test_support STATIC
  fixtures/chainmail.c fixtures/contour.c fixtures/random_lights.c fixtures/random_operations.c
  fixtures/scans.c fixtures/threaded_ranks.c
  reference/chainmail.c reference/paper_chainmail.c reference/ray_tracer.c)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support
  PUBLIC Trocar::chainmail Trocar::contour Trocar::scan Trocar::solid test_scenes
  PRIVATE ZLIB::ZLIB Threads::Threads)
target_compile_definitions(test_support PRIVATE TRC_HEAD_CT="${head_ct}")

find_library(OSMESA OSMesa REQUIRED)
add_library(mesa STATIC reference/mesa.c)
target_link_libraries(mesa PUBLIC test_support PRIVATE "${OSMESA}")

if(TROCAR_BENCH)
  add_subdirectory(bench)
endif()
if(NOT TROCAR_TESTS)
  return()
endif()

find_library(CMOCKA cmocka REQUIRED)
set(once anatomy base chainmail_failure chainmail_points chainmail_stroke contour_region
  lighting_opengl nff normals ranks raytrace_spd series shearwarp_failure threads)
set(at_each_level chainmail_elastic chainmail_model chainmail_volume contour_random contour_shapes lighting
  overlay raytrace_materials raytrace_random raytrace_tight promises scan
  shearwarp_data shearwarp_labels shearwarp_overlay shearwarp_pictures shearwarp_random
  shearwarp_ranks shearwarp_shadows)
foreach(name IN LISTS once at_each_level ITEMS shearwarp_real_shadows shearwarp_scans subprocess)
  # A core with many tests has a folder for them.
  string(REGEX REPLACE "^(chainmail|contour|raytrace|shearwarp)_" "\\1/" file "${name}")
  add_executable(test_${name} unit/${file}.c)
  target_link_libraries(test_${name} PRIVATE test_support "${CMOCKA}")
endforeach()
target_link_libraries(test_lighting_opengl PRIVATE mesa)
add_library(cases STATIC cases/anatomy.c cases/chainmail.c cases/contour.c cases/elastic.c
  cases/lighting.c cases/overlay.c cases/raytrace.c cases/scan.c cases/series.c cases/shearwarp.c
  cases/cases.c)
target_link_libraries(cases PUBLIC test_support)
target_link_libraries(test_promises PRIVATE cases)
target_link_options(test_promises PRIVATE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc)

foreach(name IN LISTS once)
  add_test(NAME unit.${name} COMMAND test_${name})
  set_tests_properties(unit.${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
add_test(NAME unit.subprocess COMMAND test_subprocess test)
foreach(name nff options)
  add_executable(fuzz_${name} fuzz/${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE cases)
  if(TROCAR_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_compile_definitions(fuzz_${name} PRIVATE TRC_SEEDED)
    add_test(NAME unit.fuzz_${name} COMMAND fuzz_${name})
  endif()
endforeach()
# Mesa keeps memory to the end.
set_tests_properties(unit.lighting_opengl PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
list(TRANSFORM TROCAR_SIMD_LEVELS REPLACE baseline sse2 OUTPUT_VARIABLE levels)
foreach(level IN LISTS levels)
  foreach(name IN LISTS at_each_level)
    add_test(NAME unit.${name}.${level} COMMAND test_${name} ${level})
    set_tests_properties(unit.${name}.${level} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
endforeach()
# The ray caster would take an hour on these under sanitizers.
if(NOT TROCAR_SANITIZE)
  set(number 0)
  foreach(scan head_ct MR_head CT_AVM CT_pitch engine)
    add_test(NAME unit.shearwarp_scans.${scan} COMMAND test_shearwarp_scans ${number})
    set_tests_properties(unit.shearwarp_scans.${scan} PROPERTIES SKIP_RETURN_CODE 77 LABELS long)
    math(EXPR number "${number} + 1")
  endforeach()
endif()

if(NOT TROCAR_PLUGINS)
  return()
endif()

# add_paraview_test(<name> <script> [<class>])
function(add_paraview_test name script)
  add_test(NAME ${name}
    COMMAND "${PROJECT_SOURCE_DIR}/scripts/paraview" python "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
  # ParaView saves its settings on leaving, a state file's palette among them.
  set(environment "XDG_CONFIG_HOME=${CMAKE_CURRENT_BINARY_DIR}/settings/${name}" "DISPLAY="
    "TROCAR_BUILD=${PROJECT_BINARY_DIR}"
    "PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts:${CMAKE_CURRENT_SOURCE_DIR}/paraview/helpers")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT "${environment}")
  # The longest start first, so that none is left to run alone at the end.
  if(name MATCHES "ranks|toolbar|server|promises|clinical$")
    set_tests_properties(${name} PROPERTIES COST 100)
  endif()
endfunction()

foreach(name chainmail chainmail_data elastic image_filter light_tables marching_squares multi_light svg
    ray_trace ray_traced representation stock_volume ranks examples install promises states
    scans scan_forms stock_filters clinical server command wounds overlays exports clinical_overlays)
  add_paraview_test(paraview.${name} paraview/test_${name}.py)
endforeach()
set_tests_properties(paraview.clinical paraview.clinical_overlays paraview.ranks paraview.server
  PROPERTIES LABELS long)
if(TARGET TrocarTools)
  add_paraview_test(gui.window gui/test_window.py)
  add_paraview_test(gui.toolbar gui/test_toolbar.py Toolbar)
  add_paraview_test(gui.server gui/test_toolbar.py Server)
  add_paraview_test(gui.ranks gui/test_toolbar.py Ranks)
  set_tests_properties(gui.server gui.ranks PROPERTIES LABELS long)
endif()
