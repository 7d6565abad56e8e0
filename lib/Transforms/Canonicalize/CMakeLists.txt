target_sources(PTX2SPVTransforms PRIVATE
  Annotations.cpp
  Attributes.cpp
  FlushToZero.cpp
  Halves.cpp
  InlinePTX.cpp
  IntrinsicTable.cpp
  KernelParameters.cpp
  Libdevice.cpp
  NVVMIntrinsics.cpp
  NamePattern.cpp
  Promote.cpp
  Raise.cpp
  Reflect.cpp
  Scalarize.cpp
  Symbols.cpp
  Target.cpp
)
