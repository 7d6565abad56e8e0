# An outside project. With -DURL it fetches ptx2spv; else it finds it installed.
cmake_minimum_required(VERSION 3.25)
project(app C CXX)

if(URL)
  include(FetchContent)
  FetchContent_Declare(ptx2spv GIT_REPOSITORY ${URL} GIT_TAG main)
  FetchContent_MakeAvailable(ptx2spv)
else()
  find_package(ptx2spv 0.1 REQUIRED COMPONENTS CXX)
endif()
find_package(Threads REQUIRED)

add_executable(threads threads.c)
target_link_libraries(threads PRIVATE ptx2spv::ptx2spv Threads::Threads)
if(URL)
  # Only ThreadSanitizer's C++ runtime sees the guards of local statics.
  set_target_properties(threads PROPERTIES LINKER_LANGUAGE CXX)
endif()

if(CUDA_THREAD_TEST)
  find_package(GTest REQUIRED)
  add_executable(cuda-threads ${CUDA_THREAD_TEST})
  target_compile_features(cuda-threads PRIVATE cxx_std_20)
  target_link_libraries(cuda-threads PRIVATE PTX2SPVCUDADriver
                        GTest::gtest_main)
endif()

add_executable(reflect reflect.cpp)
target_link_libraries(reflect PRIVATE ptx2spv::cxx)

ptx2spv_add_spirv(kernels SOURCES answer.ptx scale.cu OUTPUT_DIRECTORY spirv
                  OPTIONS --validate CUDA_OPTIONS -DOFFSET=1)
