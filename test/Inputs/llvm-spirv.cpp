//===- llvm-spirv.cpp - The Khronos translator as a program ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Stands in for Khronos's program in the tests, where the translator is
// packaged only as a library. It runs none of our passes.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Emit/Emit.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

static cl::opt<std::string> Input(cl::Positional, cl::init("-"));
static cl::opt<std::string> Output("o", cl::Required);

int main(int Count, char **Arguments) {
  cl::ParseCommandLineOptions(Count, Arguments);
  ExitOnError Check("llvm-spirv: ");
  LLVMContext Context;
  auto File = Check(errorOrToExpected(MemoryBuffer::getFileOrSTDIN(Input)));
  std::unique_ptr<Module> M = Check(parseBitcodeFile(*File, Context));
  std::string Binary = Check(ptx2spv::emitSPIRV(*M));
  Check(writeToOutput(Output, [&](raw_ostream &OS) {
    OS << Binary;
    return Error::success();
  }));
}
