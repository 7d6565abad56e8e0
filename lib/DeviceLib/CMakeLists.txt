ptx2spv_find_llvm_program(PTX2SPV_LLVM_NM llvm-nm)

# ptx2spv_add_device_sources(SOURCE... [FLUSH_PROOF SOURCE...])
# Adds freestanding C++ from the calling folder to the device library. Each
# source is linked by itself, so it cannot call what another defines.
# Arithmetic/Float.h says what a flush-proof source promises.
function(ptx2spv_add_device_sources)
  cmake_parse_arguments(arg "" "" FLUSH_PROOF ${ARGN})
  foreach(name ${arg_UNPARSED_ARGUMENTS} ${arg_FLUSH_PROOF})
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/${name})
    set_property(GLOBAL APPEND PROPERTY PTX2SPV_DEVICE_SOURCES ${source})
    if(name IN_LIST arg_FLUSH_PROOF)
      set_property(GLOBAL APPEND PROPERTY PTX2SPV_FLUSH_PROOF ${source})
    endif()
  endforeach()
endfunction()

foreach(part Arithmetic Async Checks Maths Services Textures Threads)
  add_subdirectory(${part})
endforeach()

# compile_flags.txt, which Clang's tools read too, keeps each operation in the
# source one scalar operation, and the output independent of the host's headers
# and CUDA toolkit.
set(flags ${CMAKE_CURRENT_SOURCE_DIR}/compile_flags.txt)

# The first of these marks each function for isFlushProof(). The second keeps
# Clang from turning operations on bits into fabs, copysign or comparisons.
set(flush_proof_flags
    -Xclang -fdenormal-fp-math-f32=dynamic -Xclang -no-implicit-float)

get_property(sources GLOBAL PROPERTY PTX2SPV_DEVICE_SOURCES)
get_property(flush_proof GLOBAL PROPERTY PTX2SPV_FLUSH_PROOF)
foreach(source ${sources})
  file(RELATIVE_PATH unit ${CMAKE_CURRENT_SOURCE_DIR} ${source})
  set(own_flags)
  if(source IN_LIST flush_proof)
    set(own_flags ${flush_proof_flags})
  endif()
  add_custom_command(OUTPUT ${unit}.bc
    COMMAND ${PTX2SPV_CLANG} -I${CMAKE_CURRENT_SOURCE_DIR}
            -I${PROJECT_SOURCE_DIR}/include @${flags} ${own_flags}
            -emit-llvm -c ${source}
            -o ${CMAKE_CURRENT_BINARY_DIR}/${unit}.bc -MD -MF ${unit}.d
    DEPENDS ${source} ${flags}
    DEPFILE ${unit}.d
    COMMENT "Building device code ${unit}"
    VERBATIM)
  list(APPEND units ${unit}.bc)
endforeach()

add_custom_command(OUTPUT DeviceLib.inc
  COMMAND ${CMAKE_COMMAND} "-DUNITS=${units}" -DNM=${PTX2SPV_LLVM_NM}
          -DOUTPUT=DeviceLib.inc -P ${CMAKE_CURRENT_SOURCE_DIR}/Embed.cmake
  DEPENDS ${units} Embed.cmake
  COMMENT "Embedding the device library"
  VERBATIM)

ptx2spv_add_library(DeviceLib DeviceLib.cpp DeviceLib.inc LINK PTX2SPVIR)
target_include_directories(PTX2SPVDeviceLib PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
