# What other projects see, through FetchContent or after an install.

# ptx2spv_publish(TARGET NAME): offers TARGET as ptx2spv::NAME. Installed, it
# loads no library of ours, and the others from where it was linked with them.
function(ptx2spv_publish target name)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL EXECUTABLE)
    add_executable(ptx2spv::${name} ALIAS ${target})
  else()
    add_library(ptx2spv::${name} ALIAS ${target})
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name}
                        INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(ptx2spv-products ${target})
endfunction()

add_custom_target(ptx2spv-products)
ptx2spv_publish(ptx2spv tool)
foreach(tool ptx-run ptx-exec ptx-cc)
  if(TARGET ${tool})
    ptx2spv_publish(${tool} ${tool})
    list(APPEND opencl_tools ${tool})
  endif()
endforeach()
get_property(cuda_libraries GLOBAL PROPERTY PTX2SPV_CUDA_LIBRARIES)
if(cuda_libraries)
  add_dependencies(ptx-exec ${cuda_libraries})
  set_target_properties(${cuda_libraries} PROPERTIES INSTALL_RPATH $ORIGIN
                        INSTALL_RPATH_USE_LINK_PATH ON)
endif()
ptx2spv_publish(PTX2SPVPlugin plugin)
ptx2spv_publish(PTX2SPVC ptx2spv)
ptx2spv_publish(PTX2SPVCXX cxx)
include(ptx2spvAddSPIRV)

if(NOT PTX2SPV_INSTALL)
  return()
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Where libraries are installed")
endif()
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ptx2spv)

install(TARGETS ptx2spv PTX2SPVPlugin PTX2SPVC EXPORT Targets
        LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(OpenCL_FOUND)
  install(TARGETS ${opencl_tools} EXPORT Targets)
  # These and the tools find each other by relative paths, whatever the
  # system's own folder for libraries is called.
  install(TARGETS ${cuda_libraries} DESTINATION lib/ptx2spv-cuda)
  foreach(name libcuda.so libcudart.so)
    install(FILES ${PROJECT_BINARY_DIR}/lib/ptx2spv-cuda/${name}
            DESTINATION lib/ptx2spv-cuda)
  endforeach()
  install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/ptx2spv-cuda/link
          DESTINATION lib/ptx2spv-cuda)
endif()
install(TARGETS PTX2SPVCXX EXPORT CXXTargets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
foreach(set Targets CXXTargets)
  install(EXPORT ${set} FILE ptx2spv${set}.cmake NAMESPACE ptx2spv::
          DESTINATION ${package_dir})
endforeach()

foreach(header ptx2spv-c/ptx2spv.h
               ptx2spv/Driver/Translate.h ptx2spv/Support/Diagnostics.h
               ptx2spv/Support/Checks.h ptx2spv/Support/Dim3.h
               ptx2spv/Support/Options.h ptx2spv/Support/Quirks.def
               ptx2spv/Support/TargetEnv.h)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES include/${header}
          DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/${folder})
endforeach()
install(DIRECTORY include/ptx2spv-cuda TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(DIRECTORY docs/ TYPE DOC)

configure_file(${CMAKE_CURRENT_LIST_DIR}/ptx2spvConfig.cmake.in
               ptx2spvConfig.cmake @ONLY)
# A project that builds with one release builds with later ones. The C++
# library's binary interface is guarded by its SOVERSION.
write_basic_package_version_file(ptx2spvConfigVersion.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/ptx2spvConfig.cmake
              ${PROJECT_BINARY_DIR}/ptx2spvConfigVersion.cmake
              ${CMAKE_CURRENT_LIST_DIR}/ptx2spvAddSPIRV.cmake
        DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()
