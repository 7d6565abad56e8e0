cmake_minimum_required(VERSION 3.25)
project(ptx2spv VERSION 0.1.0 LANGUAGES C CXX)

option(PTX2SPV_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PTX2SPV_BUILD_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(PTX2SPV_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/utils/cmake)
include(Dependencies)
include(AddPTX2SPV)

foreach(dir lib/Support lib/Image lib/IR lib/Syntax lib/Layout lib/Import
            lib/DeviceLib lib/Transforms lib/Emit lib/Driver lib/CAPI lib/Plugin
            tools/Common tools/ptx2spv)
  add_subdirectory(${dir})
endforeach()
if(OpenCL_FOUND)
  foreach(dir lib/Runtime lib/CUDADriver lib/CUDARuntime lib/CUDAStandIns
              tools/ptx-run tools/ptx-exec tools/ptx-cc)
    add_subdirectory(${dir})
  endforeach()
else()
  message(STATUS "OpenCL was not found; "
                 "building only the translator")
endif()
include(Package)

if(PTX2SPV_BUILD_TESTS AND OpenCL_FOUND)
  enable_testing()
  add_subdirectory(test)
  add_subdirectory(utils/lint)
endif()
if(PTX2SPV_BUILD_BENCHMARKS AND OpenCL_FOUND)
  add_subdirectory(benchmarks)
endif()
