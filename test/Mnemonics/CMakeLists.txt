ptx2spv_add_executable(ptx-mnemonics ptx-mnemonics.cpp LINK PTX2SPVSyntax LLVM)
