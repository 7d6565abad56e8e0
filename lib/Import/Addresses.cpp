//===- Addresses.cpp - Addresses, cvta and the stack ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// PTX keeps addresses in integer registers, and so does the imported IR: a
// pointer exists only at an access. The lowering recovers the pointers.
//
//===----------------------------------------------------------------------===//

#include "FunctionImporter.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"

using namespace llvm;
using namespace ptx2spv;
using Kind = ptx::Operand::Kind;

Value *FunctionImporter::storageOf(const ptx::Symbol &S, SMLoc Use) {
  const auto *V = dyn_cast<ptx::Variable>(&S);
  if (!V) {
    if (!cast<ptx::Function>(S).IsKernel)
      return Symbols.get(S);
    omit(Use, "the address of a kernel", "device-side launches");
    return Constant::getNullValue(B.getPtrTy());
  }

  if (V->StateSpace != ptx::Space::Param &&
      (V->StateSpace != ptx::Space::Local || !V->InFunction))
    return Symbols.get(S);

  Value *&Memory = Storage[V];
  if (!Memory)
    Memory = Registers.allocate(V->StateSpace == ptx::Space::Param &&
                                        !isAggregate(*V)
                                    ? parameterType(F.getContext(), *V)
                                    : ArrayType::get(B.getInt8Ty(), V->Size),
                                Align(V->Alignment));
  return Memory;
}

Value *FunctionImporter::offset(Value *Pointer, const ptx::Operand &O) {
  if (O.IsSubscript && O.Elements.size() == 2) {
    const auto &Array = cast<ptx::Variable>(*O.Elements[0].Target);
    unsigned Slot = slotOf(O.Elements[1], 0);
    Value *Index = reinterpret(B, Registers.read(Slot, B.getInt64Ty()),
                               B.getInt64Ty(), /*IsSigned=*/true);
    uint64_t Stride = bitsOf(Array.ElementType) / 8 * Array.VectorWidth;
    Pointer = B.CreatePtrAdd(Pointer, B.CreateMul(Index, B.getInt64(Stride)));
  }
  return O.Value ? B.CreatePtrAdd(Pointer, B.getInt64(O.Value)) : Pointer;
}

Value *FunctionImporter::takeAddress(const ptx::Operand &O) {
  const ptx::Symbol &S = *(O.Target ? O : O.Elements[0]).Target;
  Value *Pointer = storageOf(S, O.Loc);
  const auto *V = dyn_cast<ptx::Variable>(&S);
  bool IsParameter = V && V->StateSpace == ptx::Space::Param;
  // Such a parameter stands for the texture whose handle it holds.
  if (IsParameter && kindOf(V->ElementType) == ptx::TypeKind::Opaque)
    return B.CreateIntToPtr(B.CreateLoad(B.getInt64Ty(), Pointer),
                            B.getPtrTy(nvvm::Global));
  if (IsParameter && Source.IsKernel) {
    // So that isspacep can tell the copy from local memory.
    if (auto *Copy = dyn_cast<AllocaInst>(Pointer))
      marks::HoldsParameter.set(*Copy);
  } else if (IsParameter || (V && V->StateSpace == ptx::Space::Local)) {
    // A device function's parameter has its address in local memory.
    Pointer = B.CreateAddrSpaceCast(Pointer, B.getPtrTy(nvvm::Local));
  }
  return offset(Pointer, O);
}

Value *FunctionImporter::tensorAddress(const ptx::Operand &Address) {
  Value *Offset = B.getInt32(uint32_t(Address.Value));
  if (Address.Elements.empty())
    return Offset;
  Value *Base = read(Address.Elements[0], B.getInt32Ty());
  return Address.Value ? B.CreateAdd(Base, Offset) : Base;
}

Value *FunctionImporter::pointerTo(const ptx::Operand &Address,
                                   bool IsKernelParameter) {
  unsigned Space = addressSpaceOf(Address.AddressSpace);
  if (Address.Elements.empty())
    return B.CreateIntToPtr(B.getInt64(Address.Value), B.getPtrTy(Space));

  const ptx::Operand &Base = Address.Elements[0];
  if (Base.OperandKind == Kind::Symbol) {
    Value *Pointer = storageOf(*Base.Target, Base.Loc);
    if (Space != nvvm::Local)
      Pointer = B.CreateAddrSpaceCast(Pointer, B.getPtrTy(Space));
    return offset(Pointer, Address);
  }

  Value *Number = Base.OperandKind == Kind::Register
                      ? Registers.read(slotOf(Base, 0), B.getInt64Ty())
                      : read(Base, B.getInt32Ty());
  bool IsNarrow = Number->getType()->getPrimitiveSizeInBits() < 64;
  // The low half of a kernel parameter's address is a local address.
  if (Address.AddressSpace == ptx::Space::Param &&
      (!IsKernelParameter || IsNarrow))
    Space = nvvm::Local;
  if (IsNarrow && (Space == nvvm::Generic || Space == nvvm::Global))
    omit(Base.Loc, "a 32-bit address register",
         "32-bit global and generic addresses");
  // Compilers let a 32-bit base wrap below zero when the offset brings it back.
  Number = reinterpret(B, Number, B.getInt64Ty(), /*IsSigned=*/true);
  return offset(B.CreateIntToPtr(Number, B.getPtrTy(Space)), Address);
}

void FunctionImporter::importCvta(const ptx::Instruction &I) {
  if (bitsOf(I.Op.type()) < 64)
    return omit(I.Loc, "'" + I.Op.str() + "'", "32-bit generic addresses");

  const ptx::Operand &From = I.Operands[1];
  Type *Specific = B.getPtrTy(addressSpaceOf(I.Op.space()));
  Type *Generic = B.getPtrTy(nvvm::Generic);
  bool ToSpecific = I.Op.has(ptx::Mod::To);
  bool IsNamed = From.Target || From.OperandKind == Kind::Address;
  Value *Pointer = IsNamed ? takeAddress(From)
                           : B.CreateIntToPtr(read(From, B.getInt64Ty()),
                                              ToSpecific ? Generic : Specific);
  Pointer = B.CreateAddrSpaceCast(Pointer, Generic);
  if (ToSpecific)
    Pointer = B.CreateAddrSpaceCast(Pointer, Specific);
  write(I.Operands[0], B.CreatePtrToInt(Pointer, B.getInt64Ty()));
}

void FunctionImporter::importStack(const ptx::Instruction &I) {
  Type *Local = B.getPtrTy(nvvm::Local);
  if (I.Op.opcode() == ptx::Opcode::Stackrestore) {
    Value *Top = B.CreateIntToPtr(read(I.Operands[0]), Local);
    B.CreateStackRestore(B.CreateAddrSpaceCast(Top, B.getPtrTy()));
    return;
  }

  Value *Top = nullptr;
  if (I.Op.opcode() == ptx::Opcode::Stacksave) {
    Top = B.CreateStackSave();
  } else {
    uint64_t Asked = I.Operands.size() > 2 ? I.Operands[2].Value : 0;
    AllocaInst *Memory = B.CreateAlloca(B.getInt8Ty(), read(I.Operands[1]));
    Memory->setAlignment(
        Align(llvm::bit_ceil(std::clamp<uint64_t>(Asked, 8, 1 << 23))));
    Top = Memory;
  }
  write(I.Operands[0], B.CreatePtrToInt(B.CreateAddrSpaceCast(Top, Local),
                                        B.getIntNTy(bitsOf(I.Op.type()))));
}
