ptx2spv_add_library(Layout
  FromIR.cpp
  FromPTX.cpp
  Marks.cpp
  ModuleLayout.cpp
  ModulePart.cpp
  LINK PTX2SPVSyntax
)
