target_sources(PTX2SPVTransforms PRIVATE
  ArraySignatures.cpp
  CallFrame.cpp
  IndirectCalls.cpp
  Recursion.cpp
  Stack.cpp
)
