# Takes the oldest release that is installed, unless LLVM_DIR names one. LLVM's
# package answers only to its own version, so a range would not do.
if(LLVM_DIR)
  find_package(LLVM REQUIRED CONFIG)
endif()
foreach(release 19.1 20.1 21.1 22.1)
  if(NOT LLVM_FOUND)
    find_package(LLVM ${release} QUIET CONFIG)
  endif()
endforeach()
if(NOT LLVM_FOUND OR LLVM_VERSION_MAJOR LESS 19 OR LLVM_VERSION_MAJOR GREATER 22)
  message(FATAL_ERROR "ptx2spv needs LLVM 19, 20, 21 or 22. Set LLVM_DIR to "
                      "the folder that holds its LLVMConfig.cmake.")
endif()
find_package(OpenCL)
find_package(SPIRV-Headers REQUIRED CONFIG)
find_package(SPIRV-Tools REQUIRED CONFIG)
if(NOT SPIRV-Tools_LIBRARIES)
  # A static build, such as Debian's, gives only this target.
  set(SPIRV-Tools_LIBRARIES SPIRV-Tools-static)
endif()
find_library(PTX2SPV_TRANSLATOR
             NAMES libLLVMSPIRVLib.so.${LLVM_VERSION_MAJOR}.1 LLVMSPIRVLib
             HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/Translator.cmake)
# ptx2spv_find_llvm_program(VARIABLE NAME...)
# Prefers what lies beside LLVM to another release's in CMAKE_PREFIX_PATH.
function(ptx2spv_find_llvm_program variable)
  find_program(${variable} NAMES ${ARGN} NAMES_PER_DIR NO_DEFAULT_PATH
               HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/libexec/llvm)
  find_program(${variable} NAMES ${ARGN} NAMES_PER_DIR REQUIRED)
endfunction()
ptx2spv_find_llvm_program(PTX2SPV_CLANG clang++ clang++-${LLVM_VERSION_MAJOR})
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
