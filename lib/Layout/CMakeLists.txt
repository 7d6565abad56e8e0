ptx2spv_add_library(Layout
  FromIR.cpp
  FromPTX.cpp
  ModuleLayout.cpp
  ModulePart.cpp
  LINK PTX2SPVIR PTX2SPVSyntax
)
