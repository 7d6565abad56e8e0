//===- FromIR.cpp - The layout of NVPTX IR --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Builder.h"
#include "ptx2spv/IR/Annotations.h"
#include "ptx2spv/IR/NVVM.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

using Kind = LayoutSymbol::Kind;

/// For symbols that have none. LLVM adds a number where that is needed.
static constexpr StringLiteral GivenName = "unnamed$";

static void giveEachSymbolOneName(Module &M) {
  for (GlobalAlias &Alias : make_early_inc_range(M.aliases())) {
    Alias.replaceAllUsesWith(Alias.getAliasee());
    Alias.eraseFromParent();
  }
  // A host would need a kernel's name, so none is made up for it.
  for (GlobalObject &G : M.global_objects())
    if (!G.hasName() && G.hasLocalLinkage())
      G.setName(GivenName);
}

/// Intrinsics, and lists such as `llvm.used`.
static bool isLLVMs(const GlobalObject &G) {
  return G.getName().starts_with("llvm.");
}

static bool isInMemory(const GlobalVariable &V) {
  return is_contained({nvvm::Generic, nvvm::Global, nvvm::Const},
                      V.getAddressSpace());
}

static bool isHostVariable(const GlobalVariable &V) {
  return isInMemory(V) && !V.isDeclaration() && !V.hasPrivateLinkage() &&
         (!V.isConstant() || V.isExternallyInitialized()) && V.hasName() &&
         !V.getName().starts_with(GivenName);
}

static StringRef assemblyOf(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && Call->isInlineAsm()
             ? StringRef(
                   cast<InlineAsm>(Call->getCalledOperand())->getAsmString())
             : StringRef();
}

static bool usesConstAddress(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallBase>(&I);
      Call && is_contained({Intrinsic::nvvm_isspacep_const,
                            Intrinsic::nvvm_isspacep_global},
                           Call->getIntrinsicID()))
    return true;
  StringRef Assembly = assemblyOf(I);
  return Assembly.contains(".const") || Assembly.contains("isspacep.global") ||
         (I.getType()->isPtrOrPtrVectorTy() &&
          I.getType()->getPointerAddressSpace() == nvvm::Const &&
          !isa<GetElementPtrInst, PHINode, SelectInst>(I));
}

/// A hash of the sizes that an indirect call and its target must agree on.
static uint64_t parameterSizes(const FunctionType &Ty, AttributeList Attributes,
                               const DataLayout &DL) {
  hash_code Hash = 0;
  for (auto [Index, Passed] : enumerate(Ty.params())) {
    Type *Copied = Attributes.getParamByValType(Index);
    Type *Contents = Copied ? Copied : Passed;
    if (Contents->isSized())
      Hash =
          hash_combine(Hash, DL.getTypeStoreSize(Contents).getKnownMinValue());
  }
  // The variable arguments become one pointer.
  return Ty.isVarArg() ? hash_combine(Hash, sizeof(uint64_t)) : Hash;
}

namespace {
class IRReader {
public:
  IRReader(Module &M, LayoutBuilder &B, Exports Policy);

private:
  void addUses(LayoutSymbol &User, const Function &F);
  void addUses(LayoutSymbol &User, const Constant &C);

  LayoutBuilder &B;
  const DataLayout DL{nvvm::DataLayout};
  DenseMap<const Constant *, LayoutSymbol *> Symbols;
  /// The last symbol that was found to use each constant.
  DenseMap<const Constant *, const LayoutSymbol *> LastUser;
};
} // namespace

void IRReader::addUses(LayoutSymbol &User, const Constant &Used) {
  for (SmallVector<const Constant *> Pending = {&Used}; !Pending.empty();) {
    const Constant *C = Pending.pop_back_val();
    if (isa<ConstantData>(C) || std::exchange(LastUser[C], &User) == &User)
      continue;
    if (const LayoutSymbol *S = Symbols.lookup(C)) {
      if (isa<Function>(C))
        B.takesAddress(User, *S);
      else
        User.Needs.push_back(S);
    } else if (const auto *Label = dyn_cast<BlockAddress>(C)) {
      if (const LayoutSymbol *Owner = Symbols.lookup(Label->getFunction()))
        User.Needs.push_back(Owner);
    } else if (!isa<GlobalValue>(C)) {
      for (const Value *Operand : C->operand_values())
        Pending.push_back(cast<Constant>(Operand));
    }
  }
}

void IRReader::addUses(LayoutSymbol &User, const Function &F) {
  for (const Instruction &I : instructions(F)) {
    ++User.Cost;
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (const LayoutSymbol *S = Callee ? Symbols.lookup(Callee) : nullptr) {
      User.Needs.push_back(S);
    } else if (assemblyOf(I).contains("call")) {
      B.callsIndirectly(User);
    } else if (const MDNode *Listed = I.getMetadata(LLVMContext::MD_callees)) {
      for (const MDOperand &O : Listed->operands())
        if (const LayoutSymbol *Target =
                Symbols.lookup(mdconst::dyn_extract_or_null<Function>(O)))
          User.Needs.push_back(Target);
    } else if (Call && !Callee && !Call->isInlineAsm()) {
      B.callsIndirectly(User, parameterSizes(*Call->getFunctionType(),
                                             Call->getAttributes(), DL));
    }
    if (usesConstAddress(I))
      B.usesConstAddress(User);
    for (const Use &U : I.operands())
      if (auto *C = dyn_cast<Constant>(U); C && !(Callee && Call->isCallee(&U)))
        addUses(User, *C);
  }
}

IRReader::IRReader(Module &M, LayoutBuilder &B, Exports Policy) : B(B) {
  SetVector<GlobalObject *> Kernels = annotatedAs(M, "kernel");
  for (Function &F : M) {
    if (isLLVMs(F))
      continue;
    bool IsKernel = Kernels.contains(&F) || isKernel(F);
    bool IsExported = Policy == Exports::Yes && !F.hasLocalLinkage();
    Symbols[&F] =
        &B.add(IsKernel ? Kind::Kernel : Kind::Function,
               {.IsRoot = !F.isDeclaration() && (IsKernel || IsExported),
                .ParameterSizes = parameterSizes(*F.getFunctionType(),
                                                 F.getAttributes(), DL)});
  }
  SetVector<GlobalObject *> Managed = annotatedAs(M, "managed");
  for (GlobalVariable &V : M.globals()) {
    if (isLLVMs(V))
      continue;
    bool IsKept = V.isExternallyInitialized() || !V.isDiscardableIfUnused();
    bool IsConst = V.getAddressSpace() == nvvm::Const;
    LayoutBuilder::Facts Known = {.IsRoot = !V.isDeclaration() && IsKept,
                                  .IsHostVariable = isHostVariable(V),
                                  .IsConstVariable =
                                      !V.isDeclaration() && IsConst};
    // The lowering defines what is declared weak.
    if (Type *Ty = V.getValueType();
        isInMemory(V) && Ty->isSized() &&
        (!V.isDeclaration() || V.hasExternalWeakLinkage())) {
      Known.Size = DL.getTypeAllocSize(Ty).getKnownMinValue();
      Known.Alignment = DL.getValueOrABITypeAlignment(V.getAlign(), Ty).value();
    }
    LayoutSymbol &S = B.add(Kind::Variable, Known);
    S.IsManaged = Managed.contains(&V);
    Symbols[&V] = &S;
  }

  for (const GlobalObject &G : M.global_objects()) {
    LayoutSymbol *S = Symbols.lookup(&G);
    if (!S)
      continue;
    S->Object = &G;
    if (G.hasName())
      B.tryName(*S, G.getName());
    if (G.isDeclaration())
      continue;
    if (const auto *F = dyn_cast<Function>(&G))
      addUses(*S, *F);
    else
      addUses(*S, *cast<GlobalVariable>(G).getInitializer());
  }
}

ModuleLayout::ModuleLayout(Module &M, Exports Policy) {
  giveEachSymbolOneName(M);
  LayoutBuilder B(*this, Policy);
  IRReader Reader(M, B, Policy);
  B.finish();
}
