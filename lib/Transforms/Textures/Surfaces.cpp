//===- Surfaces.cpp - suld, sust and sured --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A surface access is an ordinary one at an address that the library finds:
//
//   suld.b.2d.b32.zero r, [s, {x, y}]
//     =>  at = surface_address(s, 4 bytes, x / 4, y)
//         r = at ? ld.global.b32 [at] : 0
//
//===----------------------------------------------------------------------===//

#include "Textures.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Utils/Failures.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Mod;
using ptx::Opcode;

static bool isFormattedStore(const ptx::Operation &Op) {
  return Op.opcode() == Opcode::Sust && Op.has(Mod::P);
}

/// 0 if the access is outside the surface.
static Value *findAddress(IRBuilderBase &B, const PTXCall &Call,
                          const Handle &Surface, Value *Mode) {
  const ptx::Operation &Op = Call.Op;
  unsigned Bytes = bitsOf(Op.type()) / 8 * Op.vectorWidth();
  Value *Size = B.getInt32(Bytes);
  if (isFormattedStore(Op))
    Size = callDeviceLib(B, "texel_bytes", B.getInt32Ty(), Mode);
  Coordinates At(Call);
  // The manual lets a misaligned offset lose its low bits.
  Value *X =
      Op.has(Mod::P) ? At.Point[0] : B.CreateAShr(At.Point[0], Log2_32(Bytes));
  return callDeviceLib(B, "surface_address", B.getInt64Ty(),
                       {Surface.descriptor(), Mode, Size, X, At.Point[1],
                        At.Point[2], At.Layer, B.getInt1(Op.has(Mod::Dim3d)),
                        B.getInt1(Op.has(Mod::Clamp))});
}

/// The instruction \p Code on global memory, with the words of \p Op that
/// apply.
static ptx::Mnemonic inGlobalMemory(Opcode Code, const ptx::Operation &Op,
                                    ptx::Type T) {
  ptx::Mnemonic Name = {Code, {Mod::Global}};
  using enum Mod;
  for (Mod Word : Op.modifiers())
    if (is_contained({Ca, Cg, Cs, Cv, Wb, Wt, V2, V4, Add, Min, Max, And, Or},
                     Word))
      Name.Written.push_back(Word);
  Name.Written.push_back(T);
  return Name;
}

static void reduce(IRBuilderBase &B, const ptx::Operation &Op, Value *Mode,
                   ArrayRef<Value *> Operands) {
  using enum ptx::Type;
  auto Emit = [&](ptx::Type T) {
    emitPTX(B, inGlobalMemory(Opcode::Red, Op, T), Operands);
  };
  if (!Op.has(Mod::P) || Op.hasAny(Mod::And, Mod::Or))
    return Emit(Op.type());
  if (Op.has(Mod::Add))
    return Emit(U32);

  Instruction *Signed = nullptr, *Unsigned = nullptr;
  SplitBlockAndInsertIfThenElse(
      callDeviceLib(B, "has_signed_texels", B.getInt1Ty(), Mode),
      &*B.GetInsertPoint(), &Signed, &Unsigned);
  B.SetInsertPoint(Signed);
  Emit(Op.type() == B64 ? S64 : S32);
  B.SetInsertPoint(Unsigned);
  Emit(Op.type() == B64 ? U64 : U32);
}

static Values access(IRBuilderBase &B, const PTXCall &Call, Value *Mode,
                     Value *Address) {
  const ptx::Operation &Op = Call.Op;
  Value *Pointer = B.CreateIntToPtr(Address, B.getPtrTy(nvvm::Global));
  if (Op.opcode() == Opcode::Suld)
    return emitPTX(B, inGlobalMemory(Opcode::Ld, Op, Op.type()), Pointer,
                   Op.vectorWidth());

  Values Operands = {Pointer};
  Operands.append(Call.operands(Role::C));
  if (Op.opcode() == Opcode::Sured)
    reduce(B, Op, Mode, Operands);
  else if (!isFormattedStore(Op))
    emitPTX(B, inGlobalMemory(Opcode::St, Op, Op.type()), Operands);
  else
    for (auto [Channel, Data] : enumerate(drop_begin(Operands)))
      callDeviceLib(B, "store_channel", B.getVoidTy(),
                    {Pointer, Mode, B.getInt32(Channel), Data});
  return {};
}

Values ptx2spv::lowerSurfaceAccess(IRBuilderBase &B, const PTXCall &Call,
                                   const LoweringOptions &Options) {
  Handle Surface(B, Call.operand(Role::Surface), Options);
  Value *Mode = Surface.mode();
  Value *Address = findAddress(B, Call, Surface, Mode);
  if (Call.Op.has(Mod::Trap)) {
    stopIf(B, B.CreateIsNull(Address), Status::OutsideSurface);
    return access(B, Call, Mode, Address);
  }

  // Even with `.clamp`, a surface may be too small to hold the access.
  BasicBlock *Outside = B.GetInsertBlock();
  Instruction *Inside = SplitBlockAndInsertIfThen(
      B.CreateIsNotNull(Address), Call.Call, /*Unreachable=*/false);
  B.SetInsertPoint(Inside);
  Values Results = access(B, Call, Mode, Address);
  B.SetInsertPoint(Call.Call);
  for (Value *&Result : Results) {
    PHINode *Joined = B.CreatePHI(Result->getType(), 2);
    Joined->addIncoming(Result, Inside->getParent());
    Joined->addIncoming(Constant::getNullValue(Result->getType()), Outside);
    Result = Joined;
  }
  return Results;
}
