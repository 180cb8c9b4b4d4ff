# Needs nothing but the compilers, so that it builds on any machine with a GPU.
add_library(test_scenes STATIC
  ../fixtures/random_scenes.c ../fixtures/random_volumes.c ../fixtures/raytrace.c
  ../fixtures/shearwarp.c ../fixtures/workloads.c ../reference/lighting.c ../reference/ray_caster.c)
target_include_directories(test_scenes PUBLIC ..)
target_link_libraries(test_scenes
  PUBLIC Trocar::nff Trocar::raytrace Trocar::shearwarp OpenMP::OpenMP_C m)
target_compile_definitions(test_scenes PRIVATE
  TRC_DEFAULT_DATA="${PROJECT_SOURCE_DIR}/../shared/data")

add_executable(gpu_check check.c check_volumes.c)
target_link_libraries(gpu_check PRIVATE test_scenes Trocar::cuda_volume Trocar::cuda_world Trocar::gpu)

if(TROCAR_TESTS)
  add_executable(pretend_gpu_check check.c check_volumes.c
    pretend_composite.c pretend_gpu.c pretend_trace.c)
  target_link_libraries(pretend_gpu_check PRIVATE test_scenes Trocar::cuda_volume Trocar::cuda_world)
  add_test(NAME unit.gpu.on_the_host COMMAND pretend_gpu_check --quick)
  add_test(NAME unit.gpu.on_a_gpu COMMAND gpu_check --quick)
  set_tests_properties(unit.gpu.on_a_gpu PROPERTIES SKIP_RETURN_CODE 77)
endif()
