//===- InlinePTX.cpp - Users' asm statements ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptxas sees a function's asm statements as one text: a register declared in
// one, a brace opened in one, or the carry flag set by one is there in the
// next. So they are parsed as one function, with a marked `ret` between each
// two:
//
//   .func f() { .reg .b32 %__asm0_0_; ...
//   __asm0: ret; add.cc.u32 %__asm0_0_, %__asm0_1_, %__asm0_2_;
//   __asm1: ret; addc.u32 %__asm1_0_, %__asm1_1_, 0;
//   __asm2: ret; }
//
// and each stretch is imported where its call stood.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Import/InlinePTX.h"
#include "AsmStatement.h"
#include "FunctionImporter.h"
#include "ptx2spv/IR/Incomplete.h"
#include "ptx2spv/Syntax/Parser.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
class InlineImporter {
public:
  using ErrorHandler = function_ref<void(Instruction &, const Twine &)>;
  InlineImporter(Function &F, ErrorHandler OnError) : F(F), OnError(OnError) {}

  bool run();

private:
  std::string joinStatements();
  void importAll(const ptx::Function &Source);
  WeakTrackingVH importOne(FunctionImporter &Importer, const AsmStatement &S,
                           unsigned Begin, unsigned End);
  bool reportErrors(ErrorHandler Report);

  Function &F;
  ErrorHandler OnError;
  DiagnosticEngine Diags;
  std::vector<AsmStatement> Statements;
  /// The line of the joined text where each statement starts.
  std::vector<unsigned> FirstLines;
  StringMap<unsigned> RegistersByName;
};
} // namespace

std::string InlineImporter::joinStatements() {
  StringRef Target = F.getFnAttribute("target-cpu").getValueAsString();
  std::string Text;
  raw_string_ostream OS(Text);
  OS << ".version " << ptx::NewestVersion / 10 << '.' << ptx::NewestVersion % 10
     << " .target " << (Target.empty() ? "sm_90" : Target)
     << " .address_size 64 .func __asm() { ";
  for (const AsmStatement &S : Statements)
    S.declareRegisters(OS);

  unsigned Line = 1;
  for (auto [Number, S] : enumerate(Statements)) {
    FirstLines.push_back(++Line);
    OS << "\n__asm" << Number << ": ret; " << S.Text;
    Line += count(S.Text, '\n');
  }
  OS << "\n__asm" << Statements.size() << ": ret; }\n";
  return Text;
}

bool InlineImporter::reportErrors(ErrorHandler Report) {
  bool Any = Diags.errorCount();
  for (const Diagnostic &D : Diags.take())
    if (D.Level == Severity::Error) {
      size_t After = upper_bound(FirstLines, D.Line) - FirstLines.begin();
      Report(*Statements[After ? After - 1 : 0].Call,
             "in inline PTX: " + D.Message);
    }
  return Any;
}

/// Returns what replaces the call; null if it has no result.
WeakTrackingVH InlineImporter::importOne(FunctionImporter &Importer,
                                         const AsmStatement &S, unsigned Begin,
                                         unsigned End) {
  BasicBlock *Before = S.Call->getParent();
  BasicBlock *After = Before->splitBasicBlock(S.Call);
  BasicBlock *Start = BasicBlock::Create(F.getContext(), "", &F, After);
  Before->getTerminator()->setSuccessor(0, Start);

  IRBuilderBase &B = Importer.builder();
  RegisterFile &Registers = Importer.registers();
  B.SetInsertPoint(Start);
  B.SetCurrentDebugLocation(S.Call->getDebugLoc());
  Registers.beginRun();

  // A register that the text never mentions does not exist.
  auto SlotOf = [&](const AsmStatement::Operand &O) -> std::optional<unsigned> {
    auto Found = RegistersByName.find(O.Text);
    if (!O.RegisterType || Found == RegistersByName.end())
      return std::nullopt;
    return Importer.slotOf(Found->second);
  };
  for (const AsmStatement::Operand &O : S.Operands)
    if (std::optional<unsigned> Slot = SlotOf(O); Slot && O.Argument)
      Registers.write(*Slot, reinterpret(B, S.Call->getArgOperand(*O.Argument),
                                         O.RegisterType));
  Importer.importRange(Begin, End);

  Type *T = S.Call->getType();
  Value *Result = T->isVoidTy() ? nullptr : Constant::getNullValue(T);
  if (!B.GetInsertBlock())
    return Result;
  for (auto [Index, O] : enumerate(S.Operands)) {
    if (!O.IsOutput)
      break;
    Type *PartType = T->isStructTy() ? T->getStructElementType(Index) : T;
    Value *Part = Constant::getNullValue(PartType);
    if (std::optional<unsigned> Slot = SlotOf(O))
      Part = Registers.read(*Slot, O.RegisterType);
    else if (O.Argument)
      Part = S.Call->getArgOperand(*O.Argument);
    Part = reinterpret(B, Part, PartType);
    Result = T->isStructTy() ? B.CreateInsertValue(Result, Part, Index) : Part;
  }
  B.CreateBr(After);
  return Result;
}

void InlineImporter::importAll(const ptx::Function &Source) {
  for (auto [Index, Register] : enumerate(Source.Registers))
    RegistersByName[Register.Name] = Index;
  std::vector<unsigned> Markers(Statements.size() + 1);
  for (const ptx::Label &Label : Source.Labels) {
    StringRef Name = Label.Name;
    if (unsigned Number = 0; Name.consume_front("__asm") &&
                             !Name.getAsInteger(10, Number) &&
                             Number < Markers.size())
      Markers[Number] = Label.Position;
  }
  if (std::adjacent_find(Markers.begin(), Markers.end(),
                         std::greater_equal()) != Markers.end())
    return OnError(*Statements.front().Call,
                   "inline PTX must stay within its function's body");

  ModuleImporter Symbols(*F.getParent(), Diags, Locations::All);
  FunctionImporter Importer(Symbols, Source, F);
  std::vector<WeakTrackingVH> Results;
  for (auto [Number, S] : enumerate(Statements))
    Results.push_back(
        importOne(Importer, S, Markers[Number] + 1, Markers[Number + 1]));
  Symbols.defineReached();
  Importer.registers().storeLiveValues();
  auto GoOn = [](Instruction &I, const Twine &Why) { refuseAndGoOn(I, Why); };
  reportErrors(Symbols.canGoOn() ? ErrorHandler(GoOn) : OnError);

  // One statement's result may be another's argument, so calls go last.
  for (auto [S, Result] : zip(Statements, Results)) {
    if (Result)
      S.Call->replaceAllUsesWith(Result);
    S.Call->eraseFromParent();
  }
  Importer.registers().promote();
  for (BasicBlock &Block : make_early_inc_range(F))
    MergeBlockIntoPredecessor(&Block);
}

bool InlineImporter::run() {
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || !Call->isInlineAsm() || PTXCall::match(I))
      continue;
    Expected<AsmStatement> S = AsmStatement::create(*Call, Statements.size());
    if (!S) {
      OnError(I, toString(S.takeError()));
      return true;
    }
    Statements.push_back(std::move(*S));
  }
  if (Statements.empty())
    return false;

  std::unique_ptr<ptx::Module> Parsed =
      ptx::parse(MemoryBufferRef(joinStatements(), "<inline PTX>"), Diags);
  if (!reportErrors(OnError))
    importAll(*cast<ptx::Function>(Parsed->Symbols.front()));
  return true;
}

bool ptx2spv::importInlinePTX(
    Function &F, function_ref<void(Instruction &, const Twine &)> OnError) {
  return InlineImporter(F, OnError).run();
}
