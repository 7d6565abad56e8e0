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
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Variables.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static Value *outputBuffer(IRBuilderBase &B) {
  return getOrCreateGlobal(*B.GetInsertBlock()->getModule(), OutputVariable,
                           B.getInt32Ty(), Align(4));
}

/// Whether \p Address is in a variable or a local, or a choice between those.
static bool isEvident(Value *Address, const DataLayout &DL,
                      unsigned Depth = 0) {
  Value *Base = Address ? splitAddress(Address, DL).first : nullptr;
  if (auto *Choice = dyn_cast_or_null<SelectInst>(Base); Choice && Depth < 4)
    return isEvident(Choice->getTrueValue(), DL, Depth + 1) &&
           isEvident(Choice->getFalseValue(), DL, Depth + 1);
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

Value *ptx2spv::postPrintf(IRBuilderBase &B, Value *Format, Value *Buffer) {
  if (mayReadStoredString(B, Format, Buffer))
    for (Function *F : functionsReaching({B.GetInsertBlock()->getParent()}))
      if (isKernel(*F))
        marks::StoredPointers.set(*F);
  return callDeviceLib(B, "post_printf", B.getInt32Ty(),
                       {outputBuffer(B), B.CreateIntToPtr(Format, B.getPtrTy()),
                        B.CreateIntToPtr(Buffer, B.getPtrTy())});
}

void ptx2spv::postAssertion(IRBuilderBase &B, ArrayRef<Value *> Arguments) {
  auto String = [&](unsigned I) {
    return B.CreateIntToPtr(Arguments[I], B.getPtrTy());
  };
  SmallVector<Value *> Posted{outputBuffer(B), String(1), Arguments[2],
                              String(3)};
  for (SpecialRegister Id : {SpecialRegister::Ctaid, SpecialRegister::Tid})
    for (auto Axis : {RegisterRead::X, RegisterRead::Y, RegisterRead::Z})
      Posted.push_back(readSpecialRegister(B, {Id, Axis}));
  Posted.push_back(String(0));
  callDeviceLib(B, "post_assertion", B.getVoidTy(), Posted);
}
