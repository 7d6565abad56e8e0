//===- Managed.cpp - Variables that both sides share ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clang has `__managed__` only for HIP. Our header makes it a `__device__`
// variable in a section of its own. On the host that is a placeholder, so each
// use of it must ask the runtime for the real address:
//
//   load i32, ptr @x   ->   %x = call @__ptx2spv_managed_address(@x.managed)
//                           load i32, ptr %x
//
//===----------------------------------------------------------------------===//

#include "Plugin.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace ptx2spv;

static SmallVector<GlobalVariable *> managedVariables(Module &M) {
  SmallVector<GlobalVariable *> Found;
  for (GlobalVariable &V : M.globals())
    if (V.getSection() == "ptx2spv.managed")
      Found.push_back(&V);
  return Found;
}

bool cc::lowerManagedOnDevice(Module &M) {
  SmallVector<GlobalVariable *> Variables = managedVariables(M);
  LLVMContext &Context = M.getContext();
  for (GlobalVariable *V : Variables) {
    V->setSection("");
    Metadata *Fields[] = {
        ValueAsMetadata::get(V), MDString::get(Context, "managed"),
        ValueAsMetadata::get(ConstantInt::get(Type::getInt32Ty(Context), 1))};
    M.getOrInsertNamedMetadata("nvvm.annotations")
        ->addOperand(MDNode::get(Context, Fields));
  }
  return !Variables.empty();
}

/// A `__ptx2spv_managed` for \p V. With another name than \p V's, a file that
/// declares the variable without `__managed__` fails to link.
static GlobalVariable *makeRecord(GlobalVariable &V) {
  Type *Ty = ArrayType::get(PointerType::getUnqual(V.getContext()), 2);
  auto *Record = new GlobalVariable(
      *V.getParent(), Ty, /*isConstant=*/false, V.getLinkage(),
      V.isDeclaration() ? nullptr : Constant::getNullValue(Ty),
      V.getName() + ".managed");
  Record->setVisibility(V.getVisibility());
  return Record;
}

static void replaceUse(Use &U, GlobalVariable &Record) {
  Module &M = *Record.getParent();
  auto *User = cast<Instruction>(U.getUser());
  if (auto *Call = dyn_cast<CallInst>(User);
      Call && Call->getCalledOperand()->getName() == "__cudaRegisterVar") {
    Call->setCalledOperand(M.getFunction("__ptx2spv_register_managed"));
    return U.set(&Record);
  }
  auto *Phi = dyn_cast<PHINode>(User);
  IRBuilder<> B(Phi ? Phi->getIncomingBlock(U)->getTerminator() : User);
  Value *Address =
      B.CreateCall(M.getFunction("__ptx2spv_managed_address"), &Record);
  if (Phi)
    Phi->setIncomingValueForBlock(Phi->getIncomingBlock(U), Address);
  else
    U.set(Address);
}

bool cc::lowerManagedOnHost(Module &M) {
  SmallVector<GlobalVariable *> Variables = managedVariables(M);
  if (Variables.empty())
    return false;
  // Clang lists the variables of other files that the host uses, which matters
  // only to the device's linker.
  GlobalVariable *List = M.getNamedGlobal("__clang_gpu_used_external");
  removeFromUsedLists(
      M, [&](Constant *C) { return C == List || is_contained(Variables, C); });
  if (List) {
    List->removeDeadConstantUsers();
    List->eraseFromParent();
  }

  for (GlobalVariable *V : Variables) {
    convertUsersOfConstantsToInstructions(V);
    V->removeDeadConstantUsers();
    if (!all_of(V->users(), IsaPred<Instruction>)) {
      M.getContext().emitError("the address of the __managed__ variable '" +
                               demangle(V->getName()) +
                               "' is not a constant; assign it in a function");
      continue;
    }
    GlobalVariable *Record = makeRecord(*V);
    while (!V->use_empty())
      replaceUse(*V->use_begin(), *Record);
    V->eraseFromParent();
  }
  return true;
}
