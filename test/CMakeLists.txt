find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(GTest REQUIRED)
find_program(PTX2SPV_LIT NAMES lit llvm-lit lit.py
             HINTS ${LLVM_TOOLS_BINARY_DIR}
                   ${LLVM_INSTALL_PREFIX}/build/utils/lit REQUIRED)
ptx2spv_find_llvm_program(PTX2SPV_FILECHECK FileCheck)

# ptx2spv_add_unittest(NAME SOURCE... [LINK TARGET...])
# Adds the GoogleTest program <NAME>Tests, which lit runs with the other tests.
function(ptx2spv_add_unittest name)
  ptx2spv_add_executable(${name}Tests ${ARGN})
  target_link_libraries(${name}Tests PRIVATE GTest::gtest_main)
  set_target_properties(${name}Tests PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/Unit)
endfunction()

# What a test passes on when it builds the project again.
foreach(name CMAKE_PREFIX_PATH LLVM_DIR CMAKE_CXX_COMPILER_LAUNCHER
             CMAKE_LINKER_TYPE CMAKE_DISABLE_PRECOMPILE_HEADERS)
  if(DEFINED ${name})
    string(APPEND cmake_options " '-D${name}=${${name}}'")
  endif()
endforeach()

# Packages install llvm-spirv with LLVM's version in its name. Some have only the
# library, and a program of another release could not read our bitcode.
find_program(PTX2SPV_LLVM_SPIRV llvm-spirv-${LLVM_VERSION_MAJOR})
find_program(PTX2SPV_LLVM_SPIRV llvm-spirv HINTS ${LLVM_TOOLS_BINARY_DIR}
             NO_DEFAULT_PATH)
set(test_programs ${CMAKE_CURRENT_BINARY_DIR}/bin)
file(MAKE_DIRECTORY ${test_programs})

# What `utils/dev test-ir` builds.
add_custom_target(ptx2spv-ir-test-tools
                  DEPENDS ptx2spv ptx-run PTX2SPVPlugin nvvm-intrinsics)

if(PTX2SPV_LLVM_SPIRV)
  file(CREATE_LINK ${PTX2SPV_LLVM_SPIRV} ${test_programs}/llvm-spirv SYMBOLIC)
else()
  ptx2spv_add_executable(llvm-spirv Inputs/llvm-spirv.cpp LINK PTX2SPVEmit)
  set_target_properties(llvm-spirv PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${test_programs})
  add_dependencies(ptx2spv-ir-test-tools llvm-spirv)
endif()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(Unit/lit.site.cfg.py.in Unit/lit.site.cfg.py @ONLY)

file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     */CMakeLists.txt CUDA/*/CMakeLists.txt Unit/*/CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

add_test(NAME lit COMMAND ${Python3_EXECUTABLE} ${PTX2SPV_LIT} -sv
                          ${CMAKE_CURRENT_BINARY_DIR})
