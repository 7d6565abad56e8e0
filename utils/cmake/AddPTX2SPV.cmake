set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_library(PTX2SPVCommon INTERFACE)
target_include_directories(PTX2SPVCommon INTERFACE
                           ${PROJECT_SOURCE_DIR}/include)
target_include_directories(PTX2SPVCommon SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(PTX2SPVCommon INTERFACE -Wall -Wextra
                       -Wno-unused-parameter -Wno-missing-field-initializers
                       -fno-exceptions)
# Later releases deprecate functions whose successors LLVM 19 lacks.
if(LLVM_VERSION_MAJOR GREATER 19)
  target_compile_options(PTX2SPVCommon INTERFACE -Wno-deprecated-declarations)
endif()

# A program that loads OpenCL drivers links LLVM's support libraries alone, and
# exports nothing, since a driver may bring another version of LLVM.
add_library(PTX2SPVPrivateLLVM INTERFACE)
# Their targets would also ask for compression libraries, which we never reach.
target_link_libraries(PTX2SPVPrivateLLVM INTERFACE $<TARGET_FILE:LLVMSupport>
                      $<TARGET_FILE:LLVMDemangle> ${CMAKE_DL_LIBS} -pthread)
# Hiding everything would also hide a sanitizer's malloc from other libraries.
# A shared library has its own script, and GNU ld takes only one like this.
set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
file(CONFIGURE OUTPUT HideLLVM.map CONTENT "{ local: *llvm*; *LLVM*; };\n")
target_link_options(PTX2SPVPrivateLLVM INTERFACE
  $<${is_program}:LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/HideLLVM.map>)

# One precompiled header serves every target, so they must agree with it on
# threads, and programs must be compiled as libraries are.
if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
  file(CONFIGURE OUTPUT Precompiled.cpp CONTENT "")
  add_library(PTX2SPVPrecompiled OBJECT
              ${CMAKE_CURRENT_BINARY_DIR}/Precompiled.cpp)
  target_link_libraries(PTX2SPVPrecompiled PRIVATE PTX2SPVCommon)
  target_precompile_headers(PTX2SPVPrecompiled PRIVATE
                            ${CMAKE_CURRENT_LIST_DIR}/Precompiled.h)
  # With a timestamp in it, ccache would miss in every fresh build folder.
  target_compile_options(PTX2SPVPrecompiled PRIVATE -pthread
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

function(ptx2spv_use_precompiled_header target)
  if(TARGET PTX2SPVPrecompiled)
    target_compile_options(${target} PRIVATE -pthread -fPIC)
    target_precompile_headers(${target} REUSE_FROM PTX2SPVPrecompiled)
  endif()
endfunction()

# ptx2spv_add_library(NAME SOURCE... [LINK TARGET...])
# Adds one layer of the project as the static library PTX2SPV<NAME>.
function(ptx2spv_add_library name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_library(PTX2SPV${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(PTX2SPV${name} PUBLIC PTX2SPVCommon ${ARG_LINK})
  ptx2spv_use_precompiled_header(PTX2SPV${name})
endfunction()

# ptx2spv_add_executable(NAME SOURCE... [LINK TARGET...])
function(ptx2spv_add_executable name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  # GNU ld needs LLVM's archives after all that use them.
  if(PTX2SPVRuntime IN_LIST ARG_LINK)
    list(APPEND ARG_LINK PTX2SPVSupport PTX2SPVPrivateLLVM)
  endif()
  target_link_libraries(${name} PRIVATE PTX2SPVCommon ${ARG_LINK})
  ptx2spv_use_precompiled_header(${name})
endfunction()

# ptx2spv_use_fast_allocator(TARGET)
# LLVM and the Khronos translator allocate each instruction by itself, so a
# program that only translates takes its C++ allocations from mimalloc, if that
# is installed. Sanitizers need their own allocator.
function(ptx2spv_use_fast_allocator target)
  if(TARGET mimalloc AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    set(source ${CMAKE_CURRENT_BINARY_DIR}/Allocator.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT "#include <mimalloc-new-delete.h>\n")
    target_sources(${target} PRIVATE ${source})
    target_link_libraries(${target} PRIVATE mimalloc)
  endif()
endfunction()

# ptx2spv_add_cuda_library(TARGET FILE_NAME EXPORTS VERSION_SCRIPT SOURCE...
#                          [LINK TARGET...])
# Adds a library that stands in for NVIDIA's of that file name. These have a
# folder of their own, so that none is found unless it is asked for. They bring
# their own C++ library, since a program may have loaded an older one.
function(ptx2spv_add_cuda_library target file_name)
  cmake_parse_arguments(ARG "" "EXPORTS" "LINK" ${ARGN})
  add_library(${target} SHARED ${ARG_UNPARSED_ARGUMENTS})
  target_include_directories(${target} PUBLIC
                             ${PROJECT_SOURCE_DIR}/include/ptx2spv-cuda)
  target_link_libraries(${target} PRIVATE PTX2SPVCommon ${ARG_LINK})
  target_link_options(${target} PRIVATE -static-libstdc++ LINKER:-Bsymbolic
                      LINKER:-z,nodelete LINKER:--version-script=${ARG_EXPORTS})
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME ${file_name} SUFFIX "" LINK_DEPENDS ${ARG_EXPORTS}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ptx2spv-cuda)
  set_property(GLOBAL APPEND PROPERTY PTX2SPV_CUDA_LIBRARIES ${target})
endfunction()
