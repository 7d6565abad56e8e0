ptx2spv_add_executable(ptx-table ptx-table.cpp LINK PTX2SPVSyntax)
