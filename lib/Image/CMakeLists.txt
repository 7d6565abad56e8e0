# Whoever links this also brings LLVM's support library, shared or static.
ptx2spv_add_library(Image
  Architecture.cpp
  Archive.cpp
  ELF.cpp
  Extract.cpp
  Fatbin.cpp
  InMemory.cpp
  LINK PTX2SPVCompression
)
