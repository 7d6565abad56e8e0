find_package(benchmark CONFIG)
if(NOT benchmark_FOUND)
  message(STATUS "Google Benchmark was not found; not building the benchmarks")
  return()
endif()

# ptx2spv_compile_benchmark_kernels([FILE...] [GPU N])
# Compiles kernels.cu, which may include the FILEs, to kernels.ptx; or, with the
# macro GPU, to kernels-N.ptx.
function(ptx2spv_compile_benchmark_kernels)
  cmake_parse_arguments(ARG "" GPU "" ${ARGN})
  set(output kernels.ptx)
  set(macro)
  if(ARG_GPU)
    set(output kernels-${ARG_GPU}.ptx)
    set(macro -DGPU=${ARG_GPU})
  endif()
  add_custom_command(OUTPUT ${output}
    COMMAND ${PTX2SPV_CLANG} --no-default-config -x cuda --cuda-device-only
            --cuda-path=${CMAKE_CURRENT_BINARY_DIR}/none -nocudainc -nocudalib
            --cuda-feature=+ptx85 --offload-arch=sm_80 -O2 -S ${macro}
            -include ${PROJECT_SOURCE_DIR}/include/ptx2spv-cuda/prelude.h
            ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu -o ${output}
    DEPENDS kernels.cu ${ARG_UNPARSED_ARGUMENTS}
    VERBATIM)
endfunction()

foreach(folder Idioms Kernels Runtime Textures Threads Translation)
  add_subdirectory(${folder})
endforeach()
