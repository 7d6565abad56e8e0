target_sources(PTX2SPVTransforms PRIVATE
  AddressTrace.cpp
  HostVariables.cpp
  KernelSignatures.cpp
)
