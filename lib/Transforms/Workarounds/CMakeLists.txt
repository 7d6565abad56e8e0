target_sources(PTX2SPVTransforms PRIVATE
  InclusiveBounds.cpp
  LateInlining.cpp
  LoopLatches.cpp
  MissedJoins.cpp
  PrivateMemory.cpp
  Recurrences.cpp
  ThreadIndices.cpp
)
