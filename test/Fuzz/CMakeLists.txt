option(PTX2SPV_FUZZ "Link ptx2spv-fuzzer, which needs Clang's libFuzzer" OFF)

add_library(PTX2SPVFuzzer OBJECT Fuzzer.cpp IRMutator.cpp PTXMutator.cpp)
target_link_libraries(PTX2SPVFuzzer PUBLIC PTX2SPVDriver)

ptx2spv_add_executable(ptx2spv-mutants Mutants.cpp LINK PTX2SPVFuzzer)

if(PTX2SPV_FUZZ)
  add_executable(ptx2spv-fuzzer)
  target_link_libraries(ptx2spv-fuzzer PRIVATE PTX2SPVFuzzer)
  target_link_options(ptx2spv-fuzzer PRIVATE -fsanitize=fuzzer)
endif()
