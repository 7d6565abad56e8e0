ptx2spv_add_library(Transforms
  Pipeline.cpp
  Stages.cpp
  LINK PTX2SPVImport PTX2SPVDeviceLib
)

foreach(folder Utils Canonicalize Interface Calls Checks Textures Services Async
               Matrix Atomics Scalar Threads Memory Optimize Legalize
               Workarounds SPIRV)
  add_subdirectory(${folder})
endforeach()
