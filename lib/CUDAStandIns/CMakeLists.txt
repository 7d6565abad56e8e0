set(folder ${PROJECT_BINARY_DIR}/lib/ptx2spv-cuda)

# Every process under ptx-exec loads this, so it needs only the C library.
add_library(PTX2SPVLoader MODULE Hooks.cpp KeepPTX.cpp Search.cpp StaticTLS.cpp)
target_link_libraries(PTX2SPVLoader PRIVATE PTX2SPVCommon ${CMAKE_DL_LIBS})
target_compile_options(PTX2SPVLoader PRIVATE -fno-sanitize=all)
target_link_options(PTX2SPVLoader PRIVATE -fno-sanitize=all LINKER:--as-needed)
set_target_properties(PTX2SPVLoader PROPERTIES OUTPUT_NAME ptx2spv-loader
                      LINKER_LANGUAGE C LIBRARY_OUTPUT_DIRECTORY ${folder})
set_property(GLOBAL APPEND PROPERTY PTX2SPV_CUDA_LIBRARIES PTX2SPVLoader)

# The names that linkers look for.
configure_file(libcudart_static.ld ${folder}/link/libcudart_static.a COPYONLY)
file(CREATE_LINK libcuda.so.1 ${folder}/libcuda.so SYMBOLIC)
file(CREATE_LINK libcudart.so.13 ${folder}/libcudart.so SYMBOLIC)

# nvlink warns of a script, so it is given an archive of one empty object.
file(CONFIGURE OUTPUT Empty.cpp CONTENT "")
add_library(PTX2SPVEmptyArchive STATIC ${CMAKE_CURRENT_BINARY_DIR}/Empty.cpp)
set_target_properties(PTX2SPVEmptyArchive PROPERTIES OUTPUT_NAME cudart_static
                      ARCHIVE_OUTPUT_DIRECTORY ${folder}/link/device)
add_dependencies(PTX2SPVLoader PTX2SPVEmptyArchive)
