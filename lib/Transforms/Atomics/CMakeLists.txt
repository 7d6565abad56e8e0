target_sources(PTX2SPVTransforms PRIVATE
  ExpandAtomics.cpp
  PTXAtomics.cpp
)
