//===- IRMutator.cpp - Mutations that keep LLVM IR valid ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's own strategies add, move and delete instructions. Ours change words of
// the text, which reaches what those leave alone: types, address spaces,
// attributes, names and inline PTX. Bitcode is mostly damaged blindly.
//
// LLVM may crash on any of these, so it runs in a child process.
//
//===----------------------------------------------------------------------===//

#include "llvm/FuzzMutate/IRMutator.h"
#include "Fuzzer.h"
#include "ptx2spv/Support/ChildProcess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include <random>

using namespace llvm;
using namespace ptx2spv;

static constexpr ChildLimits Limits = {.Bytes = 512 << 20, .Seconds = 5};

// NOLINTBEGIN(bugprone-suspicious-missing-comma)
/// Each line has words that can stand for each other, between bars.
static constexpr StringLiteral Alternatives[] = {
    "i1|i8|i16|i32|i64|i128|i7|i33|i96|i256|<2 x i16>|<5 x i32>|<8 x i1>",
    "half|bfloat|float|double|fp128|<2 x half>|<3 x float>|<vscale x 2 x "
    "float>",
    "i32|float|ptr|{}|{i1, i64}|[0 x i8]|[3 x i16]|<2 x ptr>|<{i8, i32}>|"
    "target(\"spirv.Event\")",
    "ptr|ptr addrspace(1)|ptr addrspace(3)|ptr addrspace(4)|ptr addrspace(5)",
    "addrspace(0)|addrspace(1)|addrspace(2)|addrspace(3)|addrspace(4)|"
    "addrspace(5)|addrspace(101)",
    "0|1|2|3|4|8|16|31|32|64|255|1024|65536|-1|2147483648|4294967296|"
    "9223372036854775807",
    "0|1|null|undef|poison|zeroinitializer",
    "add|sub|mul|udiv|sdiv|urem|srem|shl|lshr|ashr|and|or|xor|xchg|nand|umax|"
    "uinc_wrap",
    "fadd|fsub|fmul|fdiv|frem|fmax|xchg",
    "monotonic|acquire|release|acq_rel|seq_cst|unordered|"
    "syncscope(\"block\") seq_cst",
    "load|load volatile|load atomic",
    "call|tail call|musttail call|call fastcc|call ptx_kernel",
    "ret void|unreachable",
    "define|define internal|define weak|define available_externally|"
    "define ptx_kernel|define spir_kernel",
    "internal|private|weak|common|linkonce_odr|appending|dso_local",
    "global|constant|externally_initialized global",
    "noundef|byval(i32)|byval({})|byref(i8)|sret(i8)|inreg|signext|returned|"
    "swifterror|align 1024|\"ptx2spv-host\"",
    "nounwind|noinline|alwaysinline|naked|noreturn|\"ptx-call\"|"
    "\"ptx2spv-dynamic-shared\"|\"nvvm.reqntid\"=\"0,x\"|\"target-cpu\"=\"sm_"
    "\"",
    "=r|=l|=h|=f|=d|=b|=&r|=*m|n|r|l|f",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

/// Names that mean something to us, to LLVM or to a device.
static constexpr StringLiteral Names[] = {
    "vprintf",        "malloc",        "free",
    "__assertfail",   "__nv_sinf",     "__nv_frexp",
    "__nvvm_reflect", "printf",        "_Z4sqrtf",
    "llvm.used",      "llvm.unknown",  "llvm.nvvm.barrier0",
    "$str",           "\"\\C3\\A9/\"", "__ptx2spv_status"};

static bool isBitcode(StringRef Input) {
  return identify_magic(Input) == file_magic::bitcode;
}

static std::unique_ptr<Module> parseValid(StringRef Input,
                                          LLVMContext &Context) {
  SMDiagnostic Error;
  // The parser needs a null byte at the end.
  std::unique_ptr<Module> M =
      parseIR(*MemoryBuffer::getMemBufferCopy(Input), Error, Context);
  return M && !verifyModule(*M) ? std::move(M) : nullptr;
}

static std::string print(const Module &M) {
  std::string Text = ";\n";
  raw_string_ostream(Text) << M;
  return Text;
}

static bool isInWord(char C) {
  return isAlnum(C) || StringRef("_.$%@#!").contains(C);
}

static SmallVector<size_t> findWord(StringRef Text, StringRef Word) {
  SmallVector<size_t> Places;
  for (size_t At = Text.find(Word); At != StringRef::npos;
       At = Text.find(Word, At + Word.size()))
    if (size_t End = At + Word.size();
        At && !isInWord(Text[At - 1]) &&
        (End == Text.size() || !isInWord(Text[End])))
      Places.push_back(At);
  return Places;
}

namespace {
class Mutator {
public:
  explicit Mutator(unsigned Seed) : Random(Seed) {}

  void mutate(Module &M, raw_ostream &OS);

private:
  size_t pick(size_t Bound) { return Random() % Bound; }
  template <typename Range> const auto &pickFrom(const Range &Items) {
    return Items[pick(std::size(Items))];
  }

  void applyStrategy(Module &M);
  std::string replaceWord(std::string Text, StringRef Old, StringRef New,
                          bool Everywhere);
  std::string changeWord(const std::string &Text);
  std::string changeName(const Module &M, const std::string &Text);

  std::mt19937 Random;
};
} // namespace

void Mutator::applyStrategy(Module &M) {
  std::vector<TypeGetter> Types = {Type::getHalfTy, Type::getFloatTy,
                                   Type::getDoubleTy};
  for (unsigned Bits : {1, 8, 32, 33, 64, 128}) {
    Types.push_back([=](LLVMContext &C) { return Type::getIntNTy(C, Bits); });
    Types.push_back([=, Lanes = 1 + pick(5)](LLVMContext &C) {
      return FixedVectorType::get(Type::getIntNTy(C, Bits), Lanes);
    });
  }
  std::vector<std::unique_ptr<IRMutationStrategy>> All;
  All.push_back(std::make_unique<InjectorIRStrategy>());
  All.push_back(std::make_unique<InstDeleterIRStrategy>());
  All.push_back(std::make_unique<InstModificationIRStrategy>());
  All.push_back(std::make_unique<InsertFunctionStrategy>());
  All.push_back(std::make_unique<InsertCFGStrategy>());
  All.push_back(std::make_unique<InsertPHIStrategy>());
  All.push_back(std::make_unique<SinkInstructionStrategy>());
  All.push_back(std::make_unique<ShuffleBlockStrategy>());
  std::vector<std::unique_ptr<IRMutationStrategy>> Chosen;
  Chosen.push_back(std::move(All[pick(All.size())]));
  // The deleter only runs when the module is near the size that it is given.
  IRMutator(std::move(Types), std::move(Chosen))
      .mutateModule(M, Random(), IRMutator::getModuleSize(M) + 500);
}

std::string Mutator::replaceWord(std::string Text, StringRef Old, StringRef New,
                                 bool Everywhere) {
  SmallVector<size_t> Places = findWord(Text, Old);
  if (!Places.empty() && !Everywhere)
    Places = {size_t(pickFrom(Places))};
  for (size_t At : reverse(Places))
    Text.replace(At, Old.size(), New);
  return Text;
}

std::string Mutator::changeWord(const std::string &Text) {
  SmallVector<StringRef> Words;
  pickFrom(Alternatives).split(Words, '|');
  StringRef Old = pickFrom(Words), New = pickFrom(Words);
  return replaceWord(Text, Old, New, /*Everywhere=*/pick(2));
}

/// Gives a symbol a special name, or uses one symbol for another.
std::string Mutator::changeName(const Module &M, const std::string &Text) {
  std::vector<std::string> Symbols;
  for (const GlobalValue &Symbol : M.global_values())
    Symbols.push_back(("@" + Symbol.getName()).str());
  if (Symbols.empty())
    return Text;
  StringRef Old = pickFrom(Symbols);
  return pick(2) ? replaceWord(Text, Old, ("@" + pickFrom(Names)).str(),
                               /*Everywhere=*/true)
                 : replaceWord(Text, Old, pickFrom(Symbols),
                               /*Everywhere=*/false);
}

void Mutator::mutate(Module &M, raw_ostream &OS) {
  size_t Kind = pick(8);
  if (Kind == 0)
    return WriteBitcodeToFile(M, OS);
  if (Kind < 4) {
    applyStrategy(M);
    OS << print(M);
    return;
  }
  std::string Text = print(M);
  for (unsigned Attempt = 0; Attempt != 32; ++Attempt) {
    std::string Changed = Kind == 4 ? changeName(M, Text) : changeWord(Text);
    if (LLVMContext Context; Changed != Text && parseValid(Changed, Context)) {
      OS << Changed;
      return;
    }
  }
}

/// What \p Work writes for the module; nothing if that is not valid.
static std::optional<std::string>
withModule(StringRef Input, function_ref<void(Module &, raw_ostream &)> Work) {
  std::optional<std::string> Written = expectedToOptional(runInChild(
      [&](raw_ostream &OS) {
        LLVMContext Context;
        if (std::unique_ptr<Module> M = parseValid(Input, Context))
          Work(*M, OS);
      },
      Limits));
  return Written == "" ? std::nullopt : Written;
}

bool fuzz::isIR(StringRef Input) {
  return isBitcode(Input) || Input.starts_with(";") ||
         Input.starts_with("target ");
}

bool fuzz::isValidIR(StringRef Input) {
  return withModule(Input, [](Module &M, raw_ostream &OS) { OS << M; })
      .has_value();
}

std::optional<std::string> fuzz::mutateIR(StringRef Input, unsigned Seed) {
  if (isBitcode(Input) ? Seed % 8 != 0 : Seed % 16 == 0)
    return std::nullopt;
  return withModule(
      Input, [&](Module &M, raw_ostream &OS) { Mutator(Seed).mutate(M, OS); });
}
