target_sources(PTX2SPVTransforms PRIVATE
  AddressTrace.cpp
  KernelSignatures.cpp
)
