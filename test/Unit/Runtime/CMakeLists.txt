ptx2spv_add_unittest(Runtime CacheTest.cpp MemoryTest.cpp ProcessTest.cpp
                     ProgramTest.cpp QueueTest.cpp LINK PTX2SPVRuntime)
target_compile_definitions(RuntimeTests PRIVATE
                           TRANSLATOR="$<TARGET_FILE:ptx2spv>")
