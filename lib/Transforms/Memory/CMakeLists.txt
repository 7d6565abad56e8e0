target_sources(PTX2SPVTransforms PRIVATE
  AddressBits.cpp
  AddressSpaces.cpp
  AtomicBuiltins.cpp
  ByteImage.cpp
  ExplicitSpaces.cpp
  Initializers.cpp
  NarrowPointers.cpp
  RecoverPointers.cpp
  Rewriting.cpp
  SharedAddresses.cpp
  SharedBlock.cpp
  SharedLayout.cpp
  SharedSizes.cpp
  SpaceInference.cpp
  SpaceQueries.cpp
  VariableKernel.cpp
)
