target_sources(PTX2SPVSyntax PRIVATE Words.cpp)
