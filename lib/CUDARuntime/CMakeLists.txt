# Layouts and signatures differ between the versions, so each compiles it all.
function(add_cuda_runtime major version)
  set(soname libcudart.so.${major})
  set(exports ${CMAKE_CURRENT_BINARY_DIR}/Exports${major}.map)
  file(CONFIGURE OUTPUT ${exports}
       CONTENT "${soname} { global: cuda*; __cuda*; local: *; };\n")
  ptx2spv_add_cuda_library(PTX2SPVCUDARuntime${major} ${soname}
    Arrays.cpp
    Copies.cpp
    Devices.cpp
    Errors.cpp
    Exports.cpp
    Graphs.cpp
    Kernels.cpp
    Launches.cpp
    Memory.cpp
    Properties.cpp
    Registry.cpp
    Streams.cpp
    Textures.cpp
    Unsupported.cpp
    ${ARGN}
    EXPORTS ${exports}
    LINK PTX2SPVCUDADriver)
  target_compile_definitions(PTX2SPVCUDARuntime${major}
                             PRIVATE CUDART_VERSION=${version})
  set_target_properties(PTX2SPVCUDARuntime${major} PROPERTIES
                        BUILD_RPATH_USE_ORIGIN ON)
endfunction()

add_cuda_runtime(12 12090 CUDA12.cpp)
add_cuda_runtime(13 13000)
