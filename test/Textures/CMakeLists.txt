ptx2spv_add_executable(ptx2spv-textures Main.cpp Model.cpp LINK PTX2SPVRuntime)
target_compile_definitions(ptx2spv-textures PRIVATE
                           TRANSLATOR="$<TARGET_FILE:ptx2spv>")
