ptx2spv_add_executable(ptx-table ptx-table.cpp Support.cpp LINK PTX2SPVSyntax LLVM)
