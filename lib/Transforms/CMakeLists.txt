ptx2spv_add_library(Transforms
  CallOrder.cpp
  Census.cpp
  DeadInstructions.cpp
  LoweringPass.cpp
  Pipeline.cpp
  Reducible.cpp
  References.cpp
  SeparateKernels.cpp
  LINK PTX2SPVImport PTX2SPVDeviceLib
)

foreach(stage Canonicalize Interface Calls Services Async Matrix Atomics Scalar
              Threads Memory Optimize SPIRV)
  add_subdirectory(${stage})
endforeach()
