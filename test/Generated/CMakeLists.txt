ptx2spv_add_executable(ptx2spv-generated
  Generate.cpp
  Main.cpp
  Print.cpp
  Reference.cpp
  LINK PTX2SPVRuntime
)
