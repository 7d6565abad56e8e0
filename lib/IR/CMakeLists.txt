ptx2spv_add_library(IR
  Annotations.cpp
  Incomplete.cpp
  Marks.cpp
  Promote.cpp
  Refusal.cpp
  Scopes.cpp
  LINK PTX2SPVSupport LLVM
)
