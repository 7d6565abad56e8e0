target_sources(PTX2SPVTransforms PRIVATE
  Approximation.cpp
  BitManipulation.cpp
  Comparison.cpp
  Conversion.cpp
  FloatArithmetic.cpp
  GenericArithmetic.cpp
  IntegerArithmetic.cpp
  LinkDeviceLib.cpp
  ScalarBuilder.cpp
  ScalarInstructions.cpp
  Video.cpp
  VisibleNaNs.cpp
)
