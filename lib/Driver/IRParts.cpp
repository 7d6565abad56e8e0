//===- IRParts.cpp - Copying a part out of a module of IR -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM copies IR only within one context, and a context serves one thread. So a
// part is cloned, and then goes to its own context as bitcode.
//
//===----------------------------------------------------------------------===//

#include "IRParts.h"
#include "ptx2spv/Emit/JoinIR.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
/// Declares each symbol when the copy first names it.
struct Declarer final : ValueMaterializer {
  explicit Declarer(Module &Copy) : Copy(Copy) {}
  Value *materialize(Value *V) override;

  Module &Copy;
};
} // namespace

Value *Declarer::materialize(Value *V) {
  if (auto *Old = dyn_cast<Function>(V)) {
    Function *New =
        Function::Create(Old->getFunctionType(), GlobalValue::ExternalLinkage,
                         Old->getAddressSpace(), Old->getName(), &Copy);
    New->setCallingConv(Old->getCallingConv());
    New->setAttributes(Old->getAttributes());
    return New;
  }
  auto *Old = dyn_cast<GlobalVariable>(V);
  if (!Old)
    return nullptr;
  auto *New = new GlobalVariable(
      Copy, Old->getValueType(), Old->isConstant(),
      GlobalValue::ExternalLinkage, nullptr, Old->getName(), nullptr,
      Old->getThreadLocalMode(), Old->getAddressSpace());
  New->copyAttributesFrom(Old);
  return New;
}

IRParts::IRParts(Module &Whole) : Whole(Whole) {
  if (NamedMDNode *All = Whole.getNamedMetadata(nvvm::Annotations))
    for (MDNode *Node : All->operands())
      if (Node->getNumOperands())
        Annotations[mdconst::dyn_extract_or_null<GlobalObject>(
                        Node->getOperand(0))]
            .push_back(Node);
  // Or the reader of bitcode would drop the lines.
  if (!Whole.debug_compile_units().empty())
    Whole.setModuleFlag(
        Module::Warning, "Debug Info Version",
        ConstantAsMetadata::get(ConstantInt::get(
            Type::getInt32Ty(Whole.getContext()), DEBUG_METADATA_VERSION)));
}

std::string IRParts::bitcodeOf(const ModulePart &Part) const {
  SmallVector<const LayoutSymbol *> Members;
  copy_if(Part.members(), std::back_inserter(Members),
          [](const LayoutSymbol *S) { return S->Object; });
  // Functions come first, since an initialiser may name one's labels.
  std::ranges::sort(Members, {}, &LayoutSymbol::Position);

  std::scoped_lock Lock(UsingWhole);
  Module Copy("", Whole.getContext());
  Copy.setSourceFileName(Whole.getSourceFileName());
  Copy.setDataLayout(Whole.getDataLayout());
  setTriple(Copy, tripleOf(Whole).str());
  Copy.setModuleInlineAsm(Whole.getModuleInlineAsm());
  marks::UpstreamScopes.set(Copy);
  if (NamedMDNode *Flags = Whole.getModuleFlagsMetadata())
    for (MDNode *Flag : Flags->operands())
      Copy.addModuleFlag(Flag);

  ValueToValueMapTy Copies;
  Declarer Declare(Copy);
  ValueMapper Mapper(Copies, RF_None, nullptr, &Declare);
  for (const LayoutSymbol *S : Members)
    cast<GlobalObject>(Mapper.mapValue(*S->Object))
        ->setLinkage(S->Object->getLinkage());
  for (const LayoutSymbol *S : Members) {
    for (MDNode *Node : Annotations.lookup(S->Object))
      Copy.getOrInsertNamedMetadata(nvvm::Annotations)
          ->addOperand(Mapper.mapMDNode(*Node));
    if (S->Object->isDeclaration())
      continue;
    if (const auto *Old = dyn_cast<GlobalVariable>(S->Object)) {
      cast<GlobalVariable>(Copies[Old])
          ->setInitializer(Mapper.mapConstant(*Old->getInitializer()));
      continue;
    }
    const auto *Old = cast<Function>(S->Object);
    auto *New = cast<Function>(Copies[Old]);
    for (auto [From, To] : zip_equal(Old->args(), New->args())) {
      To.setName(From.getName());
      Copies[&From] = &To;
    }
    SmallVector<ReturnInst *> Returns;
    CloneFunctionInto(New, Old, Copies,
                      CloneFunctionChangeType::DifferentModule, Returns, "",
                      nullptr, nullptr, &Declare);
  }
  if (NamedMDNode *Units = Copy.getNamedMetadata("llvm.dbg.cu");
      Units && !Units->getNumOperands())
    Units->eraseFromParent();
  return saveShard(Copy);
}

Expected<std::unique_ptr<Module>> IRParts::copy(const ModulePart &Part,
                                                LLVMContext &Context) const {
  return parseBitcodeFile({bitcodeOf(Part), ""}, Context);
}
