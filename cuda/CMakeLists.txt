# Trocar::cuda_world and Trocar::cuda_volume reach the GPU only through gpu.h and the kernels'
# headers. Link Trocar::gpu after them to implement those, or link a test's simulated GPU.
add_library(trocar_cuda_array STATIC gpu_array.c self_test.c)
target_include_directories(trocar_cuda_array PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(trocar_cuda_array PUBLIC Trocar::base)

add_library(trocar_cuda_world STATIC gpu_world.c self_test_raytrace.c)
add_library(Trocar::cuda_world ALIAS trocar_cuda_world)
target_link_libraries(trocar_cuda_world PUBLIC trocar_cuda_array Trocar::raytrace)

add_library(trocar_cuda_volume STATIC gpu_volume.c self_test_shearwarp.c)
add_library(Trocar::cuda_volume ALIAS trocar_cuda_volume)
target_link_libraries(trocar_cuda_volume PUBLIC trocar_cuda_array Trocar::shearwarp)

if(CMAKE_CUDA_COMPILER_LOADED)
  find_package(CUDAToolkit 11.7 REQUIRED)
  add_library(trocar_gpu STATIC composite.cu gpu.cu trace.cu)
  # Machine code for each generation that this nvcc knows, and PTX for those to come.
  target_compile_options(trocar_gpu PRIVATE -arch=all-major -Wno-deprecated-gpu-targets --threads=0)
  set_target_properties(trocar_gpu PROPERTIES CUDA_ARCHITECTURES OFF CUDA_STANDARD 17
    CUDA_RUNTIME_LIBRARY None CUDA_VISIBILITY_PRESET hidden)
  target_compile_definitions(trocar_gpu PRIVATE TRC_ONE_LANE)
  target_link_libraries(trocar_gpu PRIVATE CUDA::cudart_static stdc++)
else()
  add_library(trocar_gpu STATIC no_gpu.c)
endif()
add_library(Trocar::gpu ALIAS trocar_gpu)
target_include_directories(trocar_gpu PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(trocar_gpu PUBLIC Trocar::base)
set_target_properties(trocar_cuda_array trocar_cuda_volume trocar_cuda_world trocar_gpu
  PROPERTIES C_VISIBILITY_PRESET hidden)
