//===- HostPrinter.cpp - printf with the context ABI ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The device library copies the format and the arguments to a buffer, and the
// host formats them. So nothing depends on the printf of a driver.
//
//===----------------------------------------------------------------------===//

#include "HostPrinter.h"
#include "Literals.h"
#include "ptx2spv/DeviceLib/Conversion.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Failures.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace ptx2spv;

/// Whether \p Address is in a variable, a local or what a kernel's pointer
/// parameter points to, or a choice between those.
static bool isEvident(Value *Address, const DataLayout &DL,
                      unsigned Depth = 0) {
  Value *Base = Address ? splitAddress(Address, DL).first : nullptr;
  if (auto *Choice = dyn_cast_or_null<SelectInst>(Base); Choice && Depth < 4)
    return isEvident(Choice->getTrueValue(), DL, Depth + 1) &&
           isEvident(Choice->getFalseValue(), DL, Depth + 1);
  if (auto *Parameter = dyn_cast_or_null<Argument>(Base))
    return isKernel(*Parameter->getParent()) &&
           Parameter->getType()->isPointerTy();
  return isa_and_present<GlobalVariable, AllocaInst>(Base);
}

/// Whether the call at \p B may read a string whose address a host has stored.
static bool mayReadStoredString(IRBuilderBase &B, Value *Format,
                                Value *Buffer) {
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  std::optional<std::string> Text = findLiteral(Format, DL);
  if (!Text)
    return true;
  uint64_t End = 0;
  for (const char *At = Text->c_str(); (At = strchr(At, '%'));) {
    device::Conversion C;
    At = C.parse(At + 1);
    if (!C.takesArgument())
      continue;
    for (int32_t Size : {C.Width, C.Precision})
      End += Size == device::Conversion::FromArgument ? 4 : 0;
    End = alignTo(End, C.argumentBytes());
    if (C.Kind == 's' &&
        !isEvident(findStored(Buffer, End, *B.GetInsertPoint()), DL))
      return true;
    End += C.argumentBytes();
  }
  return false;
}

/// The float that the double \p V was converted from, or null.
static Value *floatBefore(IRBuilderBase &B, Value *V) {
  using ptx::Mod, ptx::Opcode;
  if (auto *Cast = dyn_cast<FPExtInst>(V))
    return Cast->getSrcTy()->isFloatTy() ? Cast->getOperand(0) : nullptr;
  if (!PTXCall::is(*V, Opcode::Cvt))
    return nullptr;
  PTXCall Cvt = *PTXCall::match(*V);
  if (Cvt.Op.type(1) != ptx::Type::F32 || Cvt.Op.has(Mod::Sat))
    return nullptr;
  Value *Float = Cvt.Call->getArgOperand(0);
  if (!Cvt.Op.has(Mod::Ftz))
    return Float;
  return emitPTX(B, {Opcode::Cvt, {Mod::Ftz, ptx::Type::F32, ptx::Type::F32}},
                 {Float});
}

/// The bits of the double or doubles \p V, if those can be had without f64.
static Value *bitsWithoutF64(IRBuilderBase &B, Value *V) {
  if (isa<Constant>(V))
    return B.CreateBitCast(V, V->getType()->getWithNewType(B.getInt64Ty()));
  if (auto *Insert = dyn_cast<InsertElementInst>(V)) {
    Value *Rest = bitsWithoutF64(B, Insert->getOperand(0));
    Value *Lane = Rest ? bitsWithoutF64(B, Insert->getOperand(1)) : nullptr;
    return Lane ? B.CreateInsertElement(Rest, Lane, Insert->getOperand(2))
                : nullptr;
  }
  Value *Float = floatBefore(B, V);
  return Float ? callDeviceLib(B, "promote_bits", B.getInt64Ty(),
                               B.CreateBitCast(Float, B.getInt32Ty()))
               : nullptr;
}

/// C passes a float to printf as a double, which is no reason to need f64. So
/// the stores that fill \p Buffer for \p Call get integers instead.
static void promoteAsIntegers(Instruction &Call, Value *Buffer) {
  const DataLayout &DL = Call.getDataLayout();
  Value *Base = splitAddress(Buffer, DL).first;
  for (Instruction *I = Call.getPrevNode(); I; I = I->getPrevNode()) {
    if (isDeviceLibCall(*I, "post_printf"))
      return;
    auto *Store = dyn_cast<StoreInst>(I);
    Value *Stored = Store ? Store->getValueOperand() : nullptr;
    if (!Stored || !Stored->getType()->getScalarType()->isDoubleTy() ||
        splitAddress(Store->getPointerOperand(), DL).first != Base)
      continue;
    IRBuilder<> B(Store);
    if (Value *Bits = bitsWithoutF64(B, Stored)) {
      Store->setOperand(0, Bits);
      RecursivelyDeleteTriviallyDeadInstructions(Stored);
    }
  }
}

Value *ptx2spv::postPrintf(IRBuilderBase &B, Value *Format, Value *Buffer) {
  if (mayReadStoredString(B, Format, Buffer))
    for (Function *F : functionsReaching({B.GetInsertBlock()->getParent()}))
      if (isKernel(*F))
        marks::StoredPointers.set(*F);
  promoteAsIntegers(*B.GetInsertPoint(), Buffer);
  return callDeviceLib(B, "post_printf", B.getInt32Ty(),
                       {getOrCreateOutput(*B.GetInsertBlock()->getModule()),
                        B.CreateIntToPtr(Format, B.getPtrTy()),
                        B.CreateIntToPtr(Buffer, B.getPtrTy())});
}

void ptx2spv::postAssertion(IRBuilderBase &B, ArrayRef<Value *> Arguments) {
  auto String = [&](unsigned I) {
    return B.CreateIntToPtr(Arguments[I], B.getPtrTy());
  };
  emitLastReport(B, "post_assertion",
                 {String(1), Arguments[2], String(3), String(0)});
}
