find_library(VOLPACK volpack REQUIRED)
add_executable(bench_shearwarp shearwarp.c volpack.c ospray.c)
target_link_libraries(bench_shearwarp PRIVATE test_support "${VOLPACK}")

# Debian has no OSPRay 3, so it is optional.
find_library(OSPRAY ospray HINTS "$ENV{TROCAR_OSPRAY}/lib" NO_CACHE)
if(OSPRAY)
  cmake_path(GET OSPRAY PARENT_PATH ospray_libraries)
  target_link_libraries(bench_shearwarp PRIVATE "${OSPRAY}")
  set_source_files_properties(ospray.c PROPERTIES COMPILE_DEFINITIONS TRC_HAVE_OSPRAY
    COMPILE_OPTIONS "-idirafter;${ospray_libraries}/../include")
endif()

# These peers get all that this CPU has.
add_executable(bench_lighting lighting.c lighting_loop.c)
target_link_libraries(bench_lighting PRIVATE mesa)
add_executable(bench_chainmail chainmail.c ../support/paper_chainmail.c)
set_source_files_properties(lighting_loop.c ../support/paper_chainmail.c
  PROPERTIES COMPILE_OPTIONS -march=native)
target_link_libraries(bench_chainmail PRIVATE test_support)

# Nor has Debian 12 Embree 4, which comes with OSPRay.
add_executable(bench_raytrace raytrace.c embree.c)
target_link_libraries(bench_raytrace PRIVATE test_scenes)
find_library(EMBREE embree4 HINTS "$ENV{TROCAR_OSPRAY}/lib" NO_CACHE)
if(EMBREE)
  cmake_path(GET EMBREE PARENT_PATH embree_libraries)
  target_link_libraries(bench_raytrace PRIVATE "${EMBREE}")
  target_compile_definitions(bench_raytrace PRIVATE TRC_HAVE_EMBREE)
  target_compile_options(bench_raytrace PRIVATE
    -march=native -fno-math-errno -idirafter "${embree_libraries}/../include")
endif()

add_custom_target(benchmarks DEPENDS bench_chainmail bench_lighting bench_raytrace bench_shearwarp)
if(TROCAR_PLUGINS)
  add_dependencies(benchmarks plugins)
endif()
