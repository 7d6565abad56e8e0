ptx2spv_add_library(Driver
  IRInput.cpp
  LLVMDiagnostics.cpp
  PTXInput.cpp
  Translate.cpp
  LINK PTX2SPVEmit PTX2SPVTransforms
)
