ptx2spv_add_library(Driver
  IRInput.cpp
  IRParts.cpp
  Isolation.cpp
  LLVMDiagnostics.cpp
  PhaseClock.cpp
  NewerIR.cpp
  PTXInput.cpp
  Server.cpp
  ShardPlan.cpp
  Shards.cpp
  Translate.cpp
  LINK PTX2SPVEmit PTX2SPVTransforms
)
