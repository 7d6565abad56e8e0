cmake_policy(VERSION 3.25)

# ptx2spv_add_spirv(TARGET SOURCES FILE... [OUTPUT_DIRECTORY DIR]
#                   [OPTIONS FLAG...] [CUDA_ARCHITECTURE SM] [CUDA_OPTIONS FLAG...])
#
# Adds TARGET, which turns each NAME.ptx, NAME.ll or NAME.cu into NAME.spv and
# its reflection NAME.json. See docs/install.md.
function(ptx2spv_add_spirv target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "OUTPUT_DIRECTORY;CUDA_ARCHITECTURE"
                        "SOURCES;OPTIONS;CUDA_OPTIONS")
  if(NOT ARG_SOURCES OR ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "expected ptx2spv_add_spirv(${target} SOURCES FILE...)")
  endif()
  if(NOT ARG_CUDA_ARCHITECTURE)
    set(ARG_CUDA_ARCHITECTURE sm_80)
  endif()
  set(folder ${CMAKE_CURRENT_BINARY_DIR})
  cmake_path(APPEND folder ${ARG_OUTPUT_DIRECTORY})
  set(includes $<TARGET_PROPERTY:ptx2spv::ptx2spv,INTERFACE_INCLUDE_DIRECTORIES>)

  set(outputs "")
  foreach(source IN LISTS ARG_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM LAST_ONLY name)
    cmake_path(APPEND folder ${name} OUTPUT_VARIABLE stem)
    if("${stem}.spv" IN_LIST outputs)
      message(FATAL_ERROR "two sources of ${target} would become ${stem}.spv")
    endif()

    if(source MATCHES "\\.cu$")
      if(NOT PTX2SPV_CLANG)
        message(FATAL_ERROR "${source} needs Clang: set PTX2SPV_CLANG")
      endif()
      add_custom_command(OUTPUT ${stem}.cu.ptx
        COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
        COMMAND ${PTX2SPV_CLANG} -x cuda --cuda-device-only -nocudainc
                -nocudalib --cuda-path=/nonexistent --cuda-feature=+ptx85
                --offload-arch=${ARG_CUDA_ARCHITECTURE} -O2
                "-I$<JOIN:${includes},;-I>" -include ptx2spv-cuda/prelude.h
                ${ARG_CUDA_OPTIONS} -S ${source} -o ${stem}.cu.ptx
                -MD -MF ${stem}.cu.d
        DEPENDS ${source} ${PTX2SPV_CLANG}
        DEPFILE ${stem}.cu.d
        COMMENT "Compiling ${name}.cu to PTX"
        COMMAND_EXPAND_LISTS VERBATIM)
      set(source ${stem}.cu.ptx)
    endif()

    add_custom_command(OUTPUT ${stem}.spv ${stem}.json
      COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
      COMMAND ptx2spv::tool ${ARG_OPTIONS} ${source} -o ${stem}.spv
              --reflect=${stem}.json
      DEPENDS ${source} ptx2spv::tool
      COMMENT "Translating ${name}.spv"
      VERBATIM)
    list(APPEND outputs ${stem}.spv)
  endforeach()
  add_custom_target(${target} ALL DEPENDS ${outputs})
endfunction()
