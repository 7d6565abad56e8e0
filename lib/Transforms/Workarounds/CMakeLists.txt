target_sources(PTX2SPVTransforms PRIVATE
  IdleLoads.cpp
  InclusiveBounds.cpp
  LateInlining.cpp
  LoopLatches.cpp
  MissedJoins.cpp
  OddTies.cpp
  PrivateMemory.cpp
  Recurrences.cpp
  ThreadIndices.cpp
  WrappedCounters.cpp
  ZeroProducts.cpp
)
