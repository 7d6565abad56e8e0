target_sources(PTX2SPVTransforms PRIVATE
  Check.cpp
  ContractionOff.cpp
  ControlFlow.cpp
  DeadCode.cpp
  Finalize.cpp
  Instructions.cpp
  LineInfo.cpp
  LinkageNames.cpp
)
