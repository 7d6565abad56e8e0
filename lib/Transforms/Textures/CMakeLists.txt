target_sources(PTX2SPVTransforms PRIVATE
  Fetches.cpp
  Handle.cpp
  Queries.cpp
  Surfaces.cpp
  Textures.cpp
)
