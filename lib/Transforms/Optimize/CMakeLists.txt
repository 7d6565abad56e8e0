target_sources(PTX2SPVTransforms PRIVATE
  ElementIndices.cpp
  Simplify.cpp
)
