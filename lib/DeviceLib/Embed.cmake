# Writes to OUTPUT the C++ table of the bitcode files in UNITS: the bytes of
# each, and the names that it defines, which NM lists.
set(arrays "")
set(table "")
foreach(unit IN LISTS UNITS)
  file(READ ${unit} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1,\n" bytes "${bytes}")
  execute_process(COMMAND ${NM} --defined-only --extern-only -j ${unit}
                  OUTPUT_VARIABLE names COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE "([^\n]+)" "\"\\1\"," names "${names}")
  string(MAKE_C_IDENTIFIER ${unit} id)
  string(APPEND arrays
         "alignas(4) static constexpr uint8_t ${id}[] = {${bytes}};\n"
         "static constexpr StringLiteral ${id}_names[] = {${names}};\n")
  string(APPEND table "{${id}, ${id}_names},\n")
endforeach()
file(WRITE ${OUTPUT} "${arrays}static constexpr Unit Units[] = {${table}};\n")
