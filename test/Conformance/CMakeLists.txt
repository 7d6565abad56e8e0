find_path(PTX2SPV_MPFR_INCLUDE mpfr.h REQUIRED)
find_library(PTX2SPV_MPFR mpfr REQUIRED)

# The oracle is given neither the project's headers nor its libraries.
add_library(PTX2SPVOracle STATIC
  Oracle/Approximation.cpp
  Oracle/Bits.cpp
  Oracle/Comparison.cpp
  Oracle/Conversion.cpp
  Oracle/Float.cpp
  Oracle/Integer.cpp
  Oracle/Memory.cpp
  Oracle/Oracle.cpp
  Oracle/Real.cpp
  Oracle/Video.cpp
)
target_compile_options(PTX2SPVOracle PRIVATE -O2 -Wall -Wextra
                       -Wno-missing-field-initializers)
target_include_directories(PTX2SPVOracle SYSTEM PUBLIC ${PTX2SPV_MPFR_INCLUDE})
target_link_libraries(PTX2SPVOracle PUBLIC ${PTX2SPV_MPFR})

ptx2spv_add_executable(ptx2spv-conformance
  Batch.cpp
  CUDATarget.cpp
  CaseWriter.cpp
  Cases.cpp
  Coverage.cpp
  Inputs.cpp
  Main.cpp
  OpenCLTarget.cpp
  LINK PTX2SPVRuntime PTX2SPVSyntax PTX2SPVOracle
)
