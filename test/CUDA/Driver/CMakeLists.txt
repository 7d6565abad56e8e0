add_executable(cuda-driver-tests
  DeviceTest.cpp
  GraphTest.cpp
  MemoryTest.cpp
  ModuleTest.cpp
  ProcessTest.cpp
  StreamTest.cpp
  TextureTest.cpp
  ThreadTest.cpp
)
target_link_libraries(cuda-driver-tests PRIVATE PTX2SPVCUDADriver
                      GTest::gtest_main)
