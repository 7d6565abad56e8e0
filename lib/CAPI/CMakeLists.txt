# ptx2spv_add_shared_library(NAME FILE_NAME SOURCE...)
# Adds PTX2SPV<NAME>: all of the layers, behind the list in Exports<NAME>.map.
function(ptx2spv_add_shared_library name file_name)
  set(target PTX2SPV${name})
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/Exports${name}.map)
  add_library(${target} SHARED ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file_name}
                        LINK_DEPENDS ${exports})
  target_include_directories(${target} PUBLIC
                             $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${target} PRIVATE PTX2SPVDriver)
  # Users need LLVM's folder too: a linker with a sysroot, as conda's is, does
  # not follow our run path, and the C++ library there may be newer than theirs.
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports}
                      INTERFACE LINKER:-rpath-link,${LLVM_LIBRARY_DIR}
                                LINKER:-rpath,${LLVM_LIBRARY_DIR})
endfunction()

ptx2spv_add_shared_library(C ptx2spv CAPI.cpp)
ptx2spv_use_precompiled_header(PTX2SPVC)
set_target_properties(PTX2SPVC PROPERTIES SOVERSION 1)
target_compile_definitions(PTX2SPVC PRIVATE
                           PTX2SPV_VERSION="${PROJECT_VERSION}")

# The C++ API's binary interface may change with any release.
ptx2spv_add_shared_library(CXX ptx2spv-cxx $<TARGET_OBJECTS:PTX2SPVDriver>
                           $<TARGET_OBJECTS:PTX2SPVSupport>)
set_target_properties(PTX2SPVCXX PROPERTIES SOVERSION ${PROJECT_VERSION})
target_compile_features(PTX2SPVCXX PUBLIC cxx_std_20)
target_include_directories(PTX2SPVCXX SYSTEM PUBLIC
                           $<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS}>)
target_link_libraries(PTX2SPVCXX PUBLIC LLVM)
