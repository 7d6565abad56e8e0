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
target_link_libraries(PTX2SPVCommon INTERFACE LLVM)

# ptx2spv_add_library(NAME SOURCE... [LINK TARGET...])
# Adds one layer of the project as the static library PTX2SPV<NAME>.
function(ptx2spv_add_library name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_library(PTX2SPV${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(PTX2SPV${name} PUBLIC PTX2SPVCommon ${ARG_LINK})
endfunction()

# ptx2spv_add_executable(NAME SOURCE... [LINK TARGET...])
function(ptx2spv_add_executable name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE PTX2SPVCommon ${ARG_LINK})
endfunction()
