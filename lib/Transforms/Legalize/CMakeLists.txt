target_sources(PTX2SPVTransforms PRIVATE
  Aggregates.cpp
  DoubleFMA.cpp
  FloatIntrinsics.cpp
  FunnelShift.cpp
  IntegerIntrinsics.cpp
  Integers.cpp
  LateRoutines.cpp
  MemoryIntrinsics.cpp
  Repeats.cpp
  ScalarSignatures.cpp
  SoftDenormals.cpp
  WideArithmetic.cpp
)
