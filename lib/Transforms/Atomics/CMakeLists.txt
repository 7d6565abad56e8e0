target_sources(PTX2SPVTransforms PRIVATE
  AtomicBuilder.cpp
  ExpandAtomics.cpp
  PTXAtomics.cpp
)
