target_sources(PTX2SPVTransforms PRIVATE
  DoubleRounding.cpp
  IdleLoads.cpp
  InclusiveBounds.cpp
  LateInlining.cpp
  LoopLatches.cpp
  LostZeros.cpp
  MaskedCounters.cpp
  MissedJoins.cpp
  PrivateMemory.cpp
  Recurrences.cpp
  ThreadIndices.cpp
  WrappedCounters.cpp
  ZeroProducts.cpp
)
