target_sources(PTX2SPVTransforms PRIVATE
  Accesses.cpp
  Allocations.cpp
  Bounds.cpp
  Checks.cpp
  Demand.cpp
  Origins.cpp
  Races.cpp
  Sites.cpp
  Skips.cpp
  Variables.cpp
)
