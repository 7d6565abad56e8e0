ptx2spv_add_library(Syntax
  Lexer.cpp
  Link.cpp
  ParseBody.cpp
  ParseDebug.cpp
  ParseExpression.cpp
  ParseFunction.cpp
  ParseInitializer.cpp
  ParseInstruction.cpp
  ParseModule.cpp
  ParseVariable.cpp
  Parser.cpp
  Printer.cpp
  Scopes.cpp
  Source.cpp
  LINK PTX2SPVSupport)
add_subdirectory(Table)
