target_sources(PTX2SPVTransforms PRIVATE
  CallFrame.cpp
  IndirectCalls.cpp
  Recursion.cpp
  Stack.cpp
)
