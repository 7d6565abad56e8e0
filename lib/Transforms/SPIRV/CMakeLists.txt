target_sources(PTX2SPVTransforms PRIVATE
  Builtins.cpp
)
