# peers/ wraps the libraries that Trocar is compared with, and cores/ has the benchmarks in C. The
# scripts in this folder time the plugins through ParaView.
find_library(VOLPACK volpack REQUIRED)
add_library(peers STATIC cores/inputs.c cores/pictures.c peers/embree.c peers/embree_tuning.c
  peers/lighting_loop.c peers/ospray.c peers/volpack.c ../reference/paper_chainmail.c)
target_link_libraries(peers PUBLIC mesa PRIVATE "${VOLPACK}")
# The peers that are compiled here, and the test of the peak, may use all that this CPU has.
set_source_files_properties(cores/machine_peak.c peers/lighting_loop.c ../reference/paper_chainmail.c
  PROPERTIES COMPILE_OPTIONS "-march=native;-ffp-contract=fast")

# Debian 12 has neither OSPRay 3 nor the Embree 4 that comes with it, so they are optional.
find_library(OSPRAY ospray HINTS "$ENV{TROCAR_OSPRAY}/lib" NO_CACHE)
if(OSPRAY)
  cmake_path(GET OSPRAY PARENT_PATH ospray_libraries)
  target_link_libraries(peers PRIVATE "${OSPRAY}")
  # An RPATH, unlike a RUNPATH, also gives Mesa the newer C++ library that OSPRay brings.
  target_link_options(peers PUBLIC LINKER:--disable-new-dtags)
  set_source_files_properties(peers/ospray.c PROPERTIES COMPILE_DEFINITIONS TRC_HAVE_OSPRAY
    COMPILE_OPTIONS "-idirafter;${ospray_libraries}/../include")
endif()
find_library(EMBREE embree4 HINTS "$ENV{TROCAR_OSPRAY}/lib" NO_CACHE)
if(EMBREE)
  cmake_path(GET EMBREE PARENT_PATH embree_libraries)
  target_link_libraries(peers PRIVATE "${EMBREE}")
  target_compile_definitions(peers PUBLIC TRC_HAVE_EMBREE)
  set_source_files_properties(peers/embree.c PROPERTIES COMPILE_OPTIONS
    "-march=native;-ffp-contract=fast;-fno-math-errno;-idirafter;${embree_libraries}/../include")
endif()

add_custom_target(benchmarks)
foreach(name anatomy chainmail lighting machine_peak raytrace shearwarp wide)
  add_executable(bench_${name} cores/${name}.c)
  target_link_libraries(bench_${name} PRIVATE peers)
  add_dependencies(benchmarks bench_${name})
endforeach()
if(TROCAR_PLUGINS)
  add_dependencies(benchmarks plugins)
endif()
