//===- Variables.cpp - Variables and their initialisers -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An initial value is a sequence of byte arrays, addresses and runs of zeros,
// so that a large array that is mostly zero costs nothing.
//
//===----------------------------------------------------------------------===//

#include "ModuleImporter.h"
#include "ptx2spv/IR/NVVM.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace ptx2spv;

unsigned ptx2spv::addressSpaceOf(ptx::Space S) {
  switch (S) {
  case ptx::Space::Global:
  case ptx::Space::Tex:
    return nvvm::Global;
  case ptx::Space::Shared:
    return nvvm::Shared;
  case ptx::Space::Const:
    return nvvm::Const;
  case ptx::Space::Local:
    return nvvm::Local;
  default:
    return nvvm::Generic;
  }
}

namespace {
/// Part of an initial value: an address, or else the bytes at Offset.
struct Piece {
  uint64_t Offset;
  uint64_t Size;
  const ptx::Relocation *Address = nullptr;
};
} // namespace

/// Whether the byte relocations from \p First on spell the low \p Count bytes
/// of one address.
static bool spellsAddress(const ptx::Variable &V, const ptx::Relocation &First,
                          unsigned Count) {
  ArrayRef<ptx::Relocation> Rest(&First, V.Relocations.end());
  return Rest.size() >= Count && all_of(seq(Count), [&](unsigned I) {
           const ptx::Relocation &R = Rest[I];
           return R.Size == 1 && R.Byte == I && R.Offset == First.Offset + I &&
                  R.Target == First.Target && R.Addend == First.Addend &&
                  R.IsGeneric == First.IsGeneric;
         });
}

static SmallVector<Piece> piecesOf(const ptx::Variable &V) {
  SmallVector<Piece> Pieces;
  uint64_t Offset = 0;
  auto AddBytesUpTo = [&](uint64_t End) {
    for (uint64_t Cut : {std::min<uint64_t>(End, V.Bytes.size()), End})
      if (Cut > Offset) {
        Pieces.push_back({Offset, Cut - Offset});
        Offset = Cut;
      }
  };
  for (const ptx::Relocation &R : V.Relocations) {
    // The other bytes of an address that is spelt out byte by byte.
    if (R.Offset < Offset)
      continue;
    AddBytesUpTo(R.Offset);
    uint64_t Size = spellsAddress(V, R, 8)   ? 8
                    : spellsAddress(V, R, 4) ? 4
                                             : R.Size;
    Pieces.push_back({Offset, Size, &R});
    Offset += Size;
  }
  AddBytesUpTo(V.Size);
  return Pieces;
}

static Type *typeOf(LLVMContext &Context, const Piece &P) {
  if (P.Address)
    return Type::getIntNTy(Context, 8 * P.Size);
  return ArrayType::get(Type::getInt8Ty(Context), P.Size);
}

/// Whether each block or thread has its own \p V, which starts undefined.
static bool isTransient(const ptx::Variable &V) {
  return V.StateSpace == ptx::Space::Shared ||
         V.StateSpace == ptx::Space::Local;
}

GlobalVariable *ModuleImporter::declare(const ptx::Variable &V) {
  LLVMContext &Context = M.getContext();
  SmallVector<Type *> Types;
  for (const Piece &P : piecesOf(V))
    Types.push_back(typeOf(Context, P));
  Type *T = V.Relocations.empty() && Types.size() <= 1
                ? typeOf(Context, {0, V.Size})
                : StructType::get(Context, Types, /*isPacked=*/true);

  auto *G = new GlobalVariable(
      M, T, /*isConstant=*/false, GlobalValue::ExternalLinkage, nullptr, "",
      nullptr, GlobalValue::NotThreadLocal, addressSpaceOf(V.StateSpace),
      /*isExternallyInitialized=*/!isTransient(V) && !V.InFunction);
  G->setAlignment(Align(V.Alignment));
  name(*G, V, /*IsDefined=*/V.Link != ptx::Linkage::Extern);
  return G;
}

Constant *ModuleImporter::addressIn(const ptx::Variable &V,
                                    const ptx::Relocation &R) {
  LLVMContext &Context = M.getContext();
  const auto *Function = dyn_cast<ptx::Function>(R.Target);
  if (Function && Function->IsKernel) {
    omit(V.Loc, "the address of a kernel is valid PTX, but device-side "
                "launches are not supported");
    return Constant::getNullValue(PointerType::getUnqual(Context));
  }

  Constant *Address = get(*R.Target);
  if (R.IsGeneric)
    Address = ConstantExpr::getPointerBitCastOrAddrSpaceCast(
        Address, PointerType::get(Context, nvvm::Generic));
  if (R.Addend)
    Address = ConstantExpr::getGetElementPtr(
        Type::getInt8Ty(Context), Address,
        ConstantInt::get(Type::getInt64Ty(Context), R.Addend));
  return Address;
}

/// The bytes of \p Address from \p First on, as a \p T. A constant cannot be
/// shifted, so a byte other than the lowest is taken from a vector.
static Constant *bytesOf(Constant *Address, unsigned First, Type *T) {
  if (!First)
    return ConstantExpr::getPtrToInt(Address, T);
  Type *Whole = Type::getInt64Ty(T->getContext());
  return ConstantExpr::getExtractElement(
      ConstantExpr::getBitCast(ConstantExpr::getPtrToInt(Address, Whole),
                               FixedVectorType::get(T, 8)),
      ConstantInt::get(Whole, First));
}

void ModuleImporter::define(const ptx::Variable &V, GlobalVariable &G) {
  if (V.Link == ptx::Linkage::Extern)
    return;
  if (isTransient(V))
    return G.setInitializer(UndefValue::get(G.getValueType()));

  LLVMContext &Context = M.getContext();
  SmallVector<Constant *> Parts;
  for (const Piece &P : piecesOf(V)) {
    Type *T = typeOf(Context, P);
    if (P.Address)
      Parts.push_back(bytesOf(addressIn(V, *P.Address), P.Address->Byte, T));
    else if (P.Offset < V.Bytes.size())
      Parts.push_back(
          ConstantDataArray::get(Context, V.Bytes.slice(P.Offset, P.Size)));
    else
      Parts.push_back(Constant::getNullValue(T));
  }
  if (auto *Struct = dyn_cast<StructType>(G.getValueType()))
    G.setInitializer(ConstantStruct::get(Struct, Parts));
  else
    G.setInitializer(Parts.empty() ? Constant::getNullValue(G.getValueType())
                                   : Parts[0]);
}
