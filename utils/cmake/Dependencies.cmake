find_package(LLVM 19.1 REQUIRED CONFIG)
find_package(OpenCL)
find_package(SPIRV-Headers REQUIRED CONFIG)
find_package(SPIRV-Tools REQUIRED CONFIG)
if(NOT SPIRV-Tools_LIBRARIES)
  # A static build, such as Debian's, gives only this target.
  set(SPIRV-Tools_LIBRARIES SPIRV-Tools-static)
endif()
find_library(PTX2SPV_TRANSLATOR NAMES libLLVMSPIRVLib.so.19.1 LLVMSPIRVLib
             HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
find_program(PTX2SPV_CLANG NAMES clang++ clang++-19
             HINTS ${LLVM_TOOLS_BINARY_DIR} NAMES_PER_DIR REQUIRED)
find_package(mimalloc CONFIG QUIET)

# What fatbins are compressed with. Not every system has their CMake packages.
add_library(PTX2SPVCompression INTERFACE)
foreach(name zstd lz4)
  find_path(PTX2SPV_${name}_INCLUDE_DIR ${name}.h REQUIRED)
  find_library(PTX2SPV_${name}_LIBRARY ${name} REQUIRED)
  target_include_directories(PTX2SPVCompression SYSTEM INTERFACE
                             ${PTX2SPV_${name}_INCLUDE_DIR})
  target_link_libraries(PTX2SPVCompression INTERFACE ${PTX2SPV_${name}_LIBRARY})
endforeach()
