target_sources(PTX2SPVTransforms PRIVATE
  CallFrame.cpp
  IndirectCalls.cpp
  Recursion.cpp
  ReducibleFlow.cpp
  Stack.cpp
  StoredPointers.cpp
  ThreadVariables.cpp
)
