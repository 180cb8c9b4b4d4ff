# Trocar::cuda works through gpu.h. Link Trocar::gpu after it to provide that, or a test's stand-in.
add_library(trocar_cuda STATIC gpu_world.c)
add_library(Trocar::cuda ALIAS trocar_cuda)
target_include_directories(trocar_cuda PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(trocar_cuda PUBLIC Trocar::raytrace)

if(CMAKE_CUDA_COMPILER_LOADED)
  find_package(CUDAToolkit 11.5 REQUIRED)
  add_library(trocar_gpu STATIC gpu.cu)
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
target_link_libraries(trocar_gpu PUBLIC Trocar::raytrace)
set_target_properties(trocar_cuda trocar_gpu PROPERTIES C_VISIBILITY_PRESET hidden)
