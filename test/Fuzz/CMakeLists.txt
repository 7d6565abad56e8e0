option(PTX2SPV_FUZZ "Link the fuzzers, which need Clang's libFuzzer" OFF)

add_library(PTX2SPVFuzzer OBJECT Fuzzer.cpp IRMutator.cpp PTXMutator.cpp)
target_link_libraries(PTX2SPVFuzzer PUBLIC PTX2SPVDriver)

ptx2spv_add_executable(ptx2spv-mutants Mutants.cpp LINK PTX2SPVFuzzer)

# It needs nothing else of the project, and so builds quickly.
add_library(PTX2SPVImageFuzzer OBJECT ImageFuzzer.cpp)
target_link_libraries(PTX2SPVImageFuzzer PUBLIC PTX2SPVImage PTX2SPVPrivateLLVM)

if(PTX2SPV_FUZZ)
  add_executable(ptx2spv-fuzzer)
  target_link_libraries(ptx2spv-fuzzer PRIVATE PTX2SPVFuzzer)
  target_link_options(ptx2spv-fuzzer PRIVATE -fsanitize=fuzzer)
  add_executable(ptx2spv-image-fuzzer)
  target_link_libraries(ptx2spv-image-fuzzer PRIVATE PTX2SPVImageFuzzer)
  target_link_options(ptx2spv-image-fuzzer PRIVATE -fsanitize=fuzzer)
endif()
