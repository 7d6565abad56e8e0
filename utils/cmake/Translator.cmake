# Finds the headers of PTX2SPV_TRANSLATOR, the Khronos translator's library.
#
# From release 20 on, KhronosWriter.cpp passes it a class whose layout may change
# with any version. conda-forge's packages have no headers, so that file repeats
# the class. Add a package here only after comparing the copy with its source.
set(known_packages libllvmspirv22-22.1.6)

if(LLVM_VERSION_MAJOR LESS 20)
  return()
endif()

# Headers that lie elsewhere than the library may be another release's.
cmake_path(GET PTX2SPV_TRANSLATOR PARENT_PATH folder)
find_path(PTX2SPV_TRANSLATOR_INCLUDE_DIR LLVMSPIRVLib.h NO_DEFAULT_PATH
          HINTS ${folder}/.. ${folder}/../.. PATH_SUFFIXES include/LLVMSPIRVLib)

# The library's name lacks the patch version, which only conda's records have.
file(GLOB record ${folder}/../conda-meta/libllvmspirv${LLVM_VERSION_MAJOR}-*.json)
string(REGEX REPLACE "^.*/(.*)-[^-]*$" "\\1" package "${record}")
list(FIND known_packages "${package}" known)
if(NOT PTX2SPV_TRANSLATOR_INCLUDE_DIR AND known EQUAL -1)
  message(FATAL_ERROR "${PTX2SPV_TRANSLATOR} has no headers beside it. Set "
                      "PTX2SPV_TRANSLATOR_INCLUDE_DIR to the folder of that "
                      "version's LLVMSPIRVLib.h.")
endif()
