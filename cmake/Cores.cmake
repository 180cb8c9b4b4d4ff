# How the C cores and their SIMD kernels are compiled.

set(TROCAR_SIMD_LEVELS baseline)
if(TROCAR_DISPATCH AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND TROCAR_SIMD_LEVELS avx2 avx512)
else()
  add_compile_definitions(TRC_BASELINE_ONLY)
endif()
set(TROCAR_FLAGS_avx2 -mavx2 -mfma -mbmi -mbmi2)
set(TROCAR_FLAGS_avx512 ${TROCAR_FLAGS_avx2} -mavx512bw -mavx512dq -mavx512vl)

function(_trocar_compile_as_core target)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH parent)
  target_include_directories(${target} PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/filters;${parent}>")
  target_link_libraries(${target} PRIVATE OpenMP::OpenMP_C m)
  # No -ffast-math: NaN is data here.
  target_compile_options(${target} PRIVATE -ffp-contract=fast -fno-math-errno -fno-trapping-math)
  set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden)
endfunction()

# trocar_add_core(<name> SOURCES ... [KERNELS ...] [DEPENDS <core> ...]) makes Trocar::<name>.
# Each kernel is compiled once for each instruction set; see filters/base/simd/dispatch.h.
function(trocar_add_core name)
  cmake_parse_arguments(PARSE_ARGV 1 core "" "" "SOURCES;KERNELS;DEPENDS")
  list(TRANSFORM core_DEPENDS PREPEND "Trocar::")
  add_library(trocar_${name} STATIC ${core_SOURCES})
  add_library(Trocar::${name} ALIAS trocar_${name})
  set_target_properties(trocar_${name} PROPERTIES EXPORT_NAME ${name})
  _trocar_compile_as_core(trocar_${name})
  target_link_libraries(trocar_${name} PUBLIC ${core_DEPENDS})
  if(NOT core_KERNELS)
    return()
  endif()
  foreach(level IN LISTS TROCAR_SIMD_LEVELS)
    set(kernels trocar_${name}_${level})
    add_library(${kernels} OBJECT ${core_KERNELS})
    _trocar_compile_as_core(${kernels})
    target_compile_options(${kernels} PRIVATE ${TROCAR_FLAGS_${level}})
    target_compile_definitions(${kernels} PRIVATE TRC_KERNEL_SUFFIX=${level})
    target_sources(trocar_${name} PRIVATE $<TARGET_OBJECTS:${kernels}>)
  endforeach()
endfunction()
