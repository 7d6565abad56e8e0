//===- IntrinsicTable.cpp - NVVM intrinsics as instructions ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each family of `llvm.nvvm.*` intrinsics is described once, and the
// description serves both to lower an intrinsic and to raise an instruction.
//
//===----------------------------------------------------------------------===//

#include "IntrinsicTable.h"
#include "NamePattern.h"
#include "ptx2spv/IR/NVVM.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
struct Family {
  /// What follows `llvm.nvvm.`; see NamePattern.h.
  StringRef Name;
  /// `@` is the state space of the first argument, and `%` the result's width.
  StringRef Mnemonic;
  /// The source operands, if they are not the arguments in order: an argument's
  /// position, with `i` or `p` for its Carrier, or `#` and a literal.
  StringRef Operands = {};
  bool CanRaise = true;
};
} // namespace

#define ROUND "{rn|rz|rm|rp}"
#define FTZ "{.ftz|}"
#define FLOAT "{f=f32|d=f64|f16|f16x2|bf16|bf16x2}"
#define INTEGER "{s=s16|us=u16|i=s32|ui=u32|ll=s64|ull=u64}"
#define SHARED "{.shared|}"
#define SHUFFLE "{up|down|bfly|idx}"
#define LAYOUTS "{row.row|row.col|col.row|col.col}"

using enum Carrier;

// clang-format off
static constexpr Family Families[] = {
  // Arithmetic.
  {"{add|mul|div|rcp|sqrt}." ROUND FTZ "." FLOAT, "$1.$2$3.$4"},
  {"fma." ROUND FTZ "{.relu|.sat|}." FLOAT, "fma.$1$2$3.$4"},
  {"fma." ROUND FTZ "." FLOAT, "mad.$1$2.$3"},
  {"{div|rcp|sqrt|rsqrt|sin|cos|ex2|lg2}.approx" FTZ "." FLOAT, "$1.approx$2.$3"},
  {"{fmin=min|fmax=max}" FTZ "{.nan=.NaN|}{.xorsign.abs|}." FLOAT, "$1$2$3$4.$5"},
  {"{fabs=abs|abs|neg}" FTZ "." FLOAT, "$1$2.$3"},
  {"sqrt.f", "sqrt.rn.f32", {}, false},
  {"mulhi." INTEGER, "mul.hi.$1"},
  {"mul24." INTEGER, "mul24.lo.$1"},
  {"sad." INTEGER, "sad.$1"},
  {"{prmt|fns}", "$1.b32"},

  // Conversions.
  {"{round=rni|trunc=rzi|floor=rmi|ceil=rpi}" FTZ "." FLOAT, "cvt.$1$2.$3.$3"},
  {"saturate" FTZ "." FLOAT, "cvt$1.sat.$2.$2"},
  {FLOAT "2" INTEGER "." ROUND FTZ, "cvt.$3i$4.$2.$1"},
  {INTEGER "2" FLOAT "." ROUND, "cvt.$3.$2.$1"},
  {"d2f." ROUND FTZ, "cvt.$1$2.f32.f64"},
  {"{f2h=f16|f2bf16=bf16|ff2f16x2=f16x2|ff2bf16x2=bf16x2}." ROUND "{.ftz|.relu|}", "cvt.$2$3.$1.f32"},
  {"f2tf32.rna", "cvt.rna.tf32.f32"},

  // Memory.
  {"atomic.load.{inc|dec}.32", "atom@.$1.u32"},
  {"atomic.add.gen.f.{cta|sys}", "atom.$1.add.f%"},
  {"atomic.{add|min|max}.gen.i.{cta|sys}", "atom.$2.$1.s%"},
  {"atomic.{add|inc|dec}.gen.i.{cta|sys}", "atom.$2.$1.u%"},
  {"atomic.{and|or|xor|exch|cas}.gen.i.{cta|sys}", "atom.$2.$1.b%"},
  {"{membar.cta|membar.gl|membar.sys|fence.sc.cluster}", "$1"},
  {"isspacep.{const|global|local|shared|shared.cluster=shared::cluster}", "isspacep.$1", "0i"},
  {"mapa{.shared.cluster=.shared::cluster|}", "mapa$1.u64", "0i,1"},
  {"getctarank{.shared.cluster=.shared::cluster|}", "getctarank$1.u64", "0i"},

  // Barriers.
  {"barrier0", "bar.sync", "#0"},
  {"barrier{.n|}", "bar.sync"},
  {"barrier{.n|}", "barrier.sync.aligned"},
  {"bar.sync", "bar.sync", {}, false},
  {"barrier.sync{.cnt|}", "barrier.sync"},
  {"barrier0.{and|or}", "bar.red.$1.pred", "#0,0p"},
  {"barrier0.popc", "bar.red.popc.u32", "#0,0p"},
  {"barrier.cluster.{arrive|arrive.relaxed|wait}{.aligned|}", "barrier.cluster.$1$2"},
  {"{bar.warp.sync|exit}", "$1"},
  {"nanosleep", "nanosleep.u32"},
  {"setmaxnreg.{inc|dec}.sync.aligned.u32", "setmaxnreg.$1.sync.aligned.u32"},

  // Warps.
  {"activemask", "activemask.b32"},
  {"shfl.sync." SHUFFLE ".i32{p|}", "shfl.sync.$1.b32", "1,2,3,0"},
  {"shfl.sync." SHUFFLE ".f32{p|}", "shfl.sync.$1.b32", "1i,2,3,0", false},
  {"shfl." SHUFFLE ".{i32|f32}{p|}", "shfl.$1.b32", "0i,1,2", false},
  {"vote.{all=all.pred|any=any.pred|uni=uni.pred|ballot=ballot.b32}.sync", "vote.sync.$1", "1,0"},
  {"vote.{all=all.pred|any=any.pred|uni=uni.pred|ballot=ballot.b32}", "vote.$1"},
  {"match.{any|all}.sync.i{32|64}{p|}", "match.$1.sync.b$2", "1,0"},
  {"redux.sync.{add|min|max}", "redux.sync.$1.s32"},
  {"redux.sync.{add|umin=min|umax=max}", "redux.sync.$1.u32"},
  {"redux.sync.{and|or|xor}", "redux.sync.$1.b32"},

  // Asynchronous operations.
  {"cp.async.{ca|cg}.shared.global.{4|8|16}", "cp.async.$1.shared.global", "0,1,#$2"},
  {"cp.async.{ca|cg}.shared.global.{4|8|16}.s", "cp.async.$1.shared.global", "0,1,#$2,2"},
  {"cp.async{.bulk|}.{commit|wait}.{group|all}{.read|}", "cp.async$1.$2_$3$4"},
  {"cp.async.mbarrier.arrive{.noinc|}" SHARED, "cp.async.mbarrier.arrive$1$2.b64"},
  {"mbarrier.{init|inval|test.wait=test_wait|pending.count=pending_count}" SHARED, "mbarrier.$1$2.b64"},
  {"mbarrier.arrive{.drop=_drop|}{.noComplete|}" SHARED, "mbarrier.arrive$1$2$3.b64"},

  // Matrices.
  {"ldmatrix.sync.aligned.m8n8.*{.trans|}.b16", "ldmatrix.sync.aligned.m8n8.$1$2@.b16"},
  {"mma.*." LAYOUTS ".{f16|f32}.{f16|f32}", "mma.sync.aligned.$1.$2.$3.f16.f16.$4"},
  {"mma.*.row.col.{bf16|tf32}", "mma.sync.aligned.$1.row.col.f32.$2.$2.f32"},
  {"mma.*.row.col.f64", "mma.sync.aligned.$1.row.col.f64.f64.f64.f64"},
  {"mma.*.row.col{.satfinite|}.{s8|u8|s4|u4}", "mma.sync.aligned.$1.row.col$2.s32.$3.$3.s32"},
  {"mma.*.row.col{.satfinite|}.{s8.u8|u8.s8|s4.u4|u4.s4}", "mma.sync.aligned.$1.row.col$2.s32.$3.s32"},
  {"mma.{and|xor}.popc.*.row.col.b1", "mma.sync.aligned.$2.row.col.s32.b1.b1.s32.$1.popc"},
  {"wmma.*.{load|store}.*.{row|col}{.stride|}.*", "wmma.$2.$3.sync.aligned.$4.$1@.$6"},
  {"wmma.*.mma." LAYOUTS ".{f16|f32}.{f16|f32}{.satfinite|}", "wmma.mma.sync.aligned.$2.$1.$3.$4$5"},
  {"wmma.*.mma." LAYOUTS ".{bf16|tf32}", "wmma.mma.sync.aligned.$2.$1.f32.$3.$3.f32"},
  {"wmma.*.mma." LAYOUTS "{.rn|.rz|.rm|.rp|}.f64", "wmma.mma.sync.aligned.$2.$1$3.f64.f64.f64.f64"},
  {"wmma.*.mma." LAYOUTS ".{s8|u8|s4|u4}{.satfinite|}", "wmma.mma.sync.aligned.$2.$1.s32.$3.$3.s32$4"},
  {"wmma.*.mma.{and|xor}.popc.row.col.b1", "wmma.mma.$2.popc.sync.aligned.row.col.$1.s32.b1.b1.s32"},
};
// clang-format on

static StringRef spaceSuffix(unsigned Space) {
  switch (Space) {
  case nvvm::Generic:
    return "";
  case nvvm::Global:
    return ".global";
  case nvvm::Shared:
    return ".shared";
  default:
    return ".none";
  }
}

static std::string specialize(StringRef Mnemonic, FunctionType *Signature) {
  std::string Result;
  for (char C : Mnemonic)
    if (C == '@')
      Result +=
          spaceSuffix(Signature->getParamType(0)->getPointerAddressSpace());
    else if (C == '%')
      Result += utostr(Signature->getReturnType()->getPrimitiveSizeInBits());
    else
      Result += C;
  return Result;
}

static SmallVector<OperandSource> parseOperands(StringRef Text,
                                                FunctionType *Signature) {
  SmallVector<OperandSource> Operands;
  if (Text.empty())
    for (unsigned Position : seq(Signature->getNumParams()))
      Operands.push_back({Position});
  for (; !Text.empty(); Text.consume_front(",")) {
    OperandSource &Operand = Operands.emplace_back();
    Operand.IsLiteral = Text.consume_front("#");
    Text.consumeInteger(10, Operand.Number);
    Operand.As = Text.consume_front("i")   ? Integer
                 : Text.consume_front("p") ? Predicate
                                           : Natural;
  }
  return Operands;
}

SmallVector<Equivalent, 1> ptx2spv::equivalentsOf(Intrinsic::ID ID,
                                                  FunctionType *Signature) {
  SmallVector<Equivalent, 1> Found;
  StringRef Name = Intrinsic::getBaseName(ID);
  if (!Name.consume_front("llvm.nvvm.") || Name.starts_with("read.ptx.sreg."))
    return Found;
  for (const Family &F : Families)
    if (std::optional<NameMatch> Match = NameMatch::match(F.Name, Name))
      if (std::optional<ptx::Operation> Op = ptx::Operation::parse(
              specialize(Match->substitute(F.Mnemonic), Signature)))
        Found.push_back(
            {*Op, parseOperands(Match->substitute(F.Operands), Signature),
             F.CanRaise});
  return Found;
}

Type *ptx2spv::carriedType(Type *Ty, Carrier As) {
  if (As == Predicate)
    return Type::getInt1Ty(Ty->getContext());
  if (As == Natural && !Ty->getScalarType()->is16bitFPTy())
    return Ty;
  return Type::getIntNTy(Ty->getContext(),
                         Ty->isPointerTy() ? 64 : Ty->getPrimitiveSizeInBits());
}

Value *ptx2spv::carry(IRBuilderBase &B, Value *V, Type *To) {
  if (V->getType() == To)
    return V;
  if (To->isIntegerTy(1))
    return B.CreateIsNotNull(V);
  if (V->getType()->isIntegerTy() && To->isIntegerTy())
    return B.CreateZExtOrTrunc(V, To);
  return B.CreateBitOrPointerCast(V, To);
}

SmallVector<Type *> ptx2spv::resultTypes(Type *Ty) {
  if (Ty->isStructTy() || Ty->isVoidTy())
    return to_vector(Ty->subtypes());
  return {Ty};
}
