ptx2spv_add_executable(run-in-order run-in-order.cpp LINK PTX2SPVRuntime)
