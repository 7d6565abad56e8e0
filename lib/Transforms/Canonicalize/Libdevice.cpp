//===- Libdevice.cpp - Calls into NVIDIA's maths library ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A call of an undefined `__nv_*` function becomes the PTX instruction, LLVM
// intrinsic, OpenCL built-in or routine of ours that computes the same:
//
//   __nv_fadd_rz(a, b)   ->   add.rz.f32
//   __nv_sinf(x)         ->   OpenCL's sin
//   __nv_erff(x)         ->   __ptx2spv_maths_erf_f32
//
// OpenCL allows larger errors than CUDA, so a built-in is used only if every
// driver that utils/maths/accuracy.py has measured keeps CUDA's bound. Any
// other function stays undefined, and so is refused by name.
//
//===----------------------------------------------------------------------===//

#include "NamePattern.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/Legalize.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
/// One call being replaced.
struct Site {
  IRBuilderBase &B;
  /// The routine's text, with the choices of the name filled in.
  StringRef Text;
  Type *Ty;
  ArrayRef<Value *> Args;
  bool FastMath;

  Value *ours(const Twine &Name, ArrayRef<Value *> Operands) const {
    Type *Real = Operands[0]->getType();
    return callDeviceLib(
        B, "maths_" + Name + (Real->isFloatTy() ? "_f32" : "_f64"), Real,
        Operands);
  }
  /// For a function that OpenCL has too, with a larger error on some driver.
  Value *accurate(const Twine &Name) const {
    return FastMath ? spirv::callOpenCL(B, Name.str(), Args[0])
                    : ours(Name, Args[0]);
  }
  Value *number(double Value) const {
    return ConstantFP::get(Args[0]->getType(), Value);
  }
  /// For a routine whose text is a mnemonic.
  Value *instruction(ArrayRef<Value *> Operands) const {
    return emitPTX(B, ptx::Mnemonic::parse(Text).value(), Operands);
  }
  Value *approx(ptx::Opcode Code, ArrayRef<Value *> Operands) const {
    return emitPTX(B, {Code, {ptx::Mod::Approx, ptx::Type::F32}}, Operands);
  }
};

struct Routine {
  /// What follows `__nv_`; see NamePattern.h.
  StringRef Name;
  /// The result, then the parameters. `s` and `u` both stand for integers.
  StringRef Signature;
  Value *(*Emit)(const Site &);
  StringRef Text = {};
};
} // namespace

static Value *instruction(const Site &S) { return S.instruction(S.Args); }

static Value *openCL(const Site &S) {
  return spirv::callBuiltin(S.B, "ocl_" + S.Text, S.Ty, S.Args);
}

static Value *ours(const Site &S) { return S.ours(S.Text, S.Args); }
static Value *accurate(const Site &S) { return S.accurate(S.Text); }

/// On Intel's CPU runtime, `pown` is less accurate than `pow` for f64, and
/// loses the sign of an underflow for f32. An f32 cannot hold every exponent.
static Value *integerPower(const Site &S) {
  Value *X = S.Args[0], *Count = S.Args[1];
  if (S.Ty->isDoubleTy())
    return spirv::callOpenCL(S.B, "pow", {X, S.B.CreateSIToFP(Count, S.Ty)});
  Value *Size = spirv::callBuiltin(S.B, "ocl_pown", S.Ty, S.Args);
  Value *IsOdd = S.B.CreateTrunc(Count, S.B.getInt1Ty());
  return S.B.CreateCopySign(Size, S.B.CreateSelect(IsOdd, X, S.number(1)));
}

/// The device's function can write only to a pointer of its own kind.
static Value *remainderAndQuotient(const Site &S) {
  Type *Int = S.B.getInt32Ty();
  BasicBlock &Entry = S.B.GetInsertBlock()->getParent()->getEntryBlock();
  Value *Slot = IRBuilder<>(&Entry.front()).CreateAlloca(Int);
  Slot = S.B.CreateAddrSpaceCast(Slot, S.B.getPtrTy(nvvm::Local));
  Value *Remainder = spirv::callBuiltin(S.B, "ocl_remquo", S.Ty,
                                        {S.Args[0], S.Args[1], Slot}, Int);
  S.B.CreateStore(S.B.CreateLoad(Int, Slot), S.Args[2]);
  return Remainder;
}

static Value *intrinsic(const Site &S) {
  return S.B.CreateIntrinsic(S.Ty, findIntrinsic("llvm." + S.Text), S.Args);
}

static Value *sameBits(const Site &S) {
  return S.B.CreateBitCast(S.Args[0], S.Ty);
}

static Value *firstSetBit(const Site &S) {
  Value *Zeros = S.B.CreateTrunc(
      S.B.CreateBinaryIntrinsic(Intrinsic::cttz, S.Args[0], S.B.getFalse()),
      S.Ty);
  Value *Position = S.B.CreateAdd(Zeros, S.B.getInt32(1));
  return S.B.CreateSelect(S.B.CreateIsNull(S.Args[0]), S.B.getInt32(0),
                          Position);
}

static Value *permuteBytes(const Site &S) {
  return emitPTX(S.B, {ptx::Opcode::Prmt, {ptx::Type::B32}},
                 {S.Args[0], S.Args[1], S.B.CreateAnd(S.Args[2], 0x7777)});
}

/// The text is the signedness, and `1` to round up.
static Value *average(const Site &S) {
  auto Widen = [&](Value *V) {
    return S.B.CreateIntCast(V, S.B.getInt64Ty(), S.Text.starts_with("s"));
  };
  Value *Left = Widen(S.Args[0]);
  Value *Sum = S.B.CreateAdd(Left, Widen(S.Args[1]));
  Sum = S.B.CreateAdd(Sum, S.B.getInt64(S.Text.ends_with("1")));
  return S.B.CreateTrunc(S.B.CreateLShr(Sum, 1), S.Ty);
}

static Value *classify(const Site &S) {
  FPClassTest Test = S.Text == "nan"   ? fcNan
                     : S.Text == "inf" ? fcInf
                                       : fcFinite;
  return S.B.CreateZExt(S.B.createIsFPClass(S.Args[0], Test), S.Ty);
}

static Value *signBit(const Site &S) {
  Type *Bits = S.B.getIntNTy(S.Args[0]->getType()->getScalarSizeInBits());
  return S.B.CreateZExt(S.B.CreateIsNeg(S.B.CreateBitCast(S.Args[0], Bits)),
                        S.Ty);
}

static Value *roundAwayToInteger(const Site &S) {
  return S.instruction(S.B.CreateUnaryIntrinsic(Intrinsic::round, S.Args[0]));
}

/// OpenCL leaves the answers for 0 and NaN to the device.
static Value *exponent(const Site &S) {
  Value *Exponent = spirv::callBuiltin(S.B, "ocl_ilogb", S.Ty, S.Args);
  return S.B.CreateSelect(S.B.CreateFCmpUEQ(S.Args[0], S.number(0)),
                          S.B.getInt32(INT32_MIN), Exponent);
}

static Value *splitExponent(const Site &S) {
  Value *Pair = S.B.CreateIntrinsic(Intrinsic::frexp, {S.Ty, S.B.getInt32Ty()},
                                    S.Args[0]);
  S.B.CreateStore(S.B.CreateExtractValue(Pair, 1), S.Args[1]);
  return S.B.CreateExtractValue(Pair, 0);
}

static Value *fractionAndWhole(const Site &S) {
  auto [Fraction, Whole] = splitFraction(S.B, S.Args[0]);
  S.B.CreateStore(Whole, S.Args[1]);
  return Fraction;
}

static Value *sineAndCosine(const Site &S) {
  bool IsOpenCLs = S.Text.empty() && S.Args[0]->getType()->isFloatTy();
  auto Compute = [&](StringRef Name) {
    return IsOpenCLs ? spirv::callOpenCL(S.B, Name, S.Args[0])
                     : S.accurate(Name + S.Text);
  };
  S.B.CreateStore(Compute("sin"), S.Args[1]);
  return S.B.CreateStore(Compute("cos"), S.Args[2]);
}

/// The CUDA programming guide defines these by the approximate instructions.
static Value *approximate(const Site &S) {
  using enum ptx::Opcode;
  Value *X = S.Args[0];
  if (S.Text == "tan" || S.Text == "sincos") {
    Value *Sine = S.approx(Sin, X), *Cosine = S.approx(Cos, X);
    if (S.Text == "tan")
      return S.approx(Div, {Sine, Cosine});
    S.B.CreateStore(Sine, S.Args[1]);
    return S.B.CreateStore(Cosine, S.Args[2]);
  }
  bool IsDecimal = S.Text.ends_with("10");
  if (S.Text.starts_with("exp"))
    return S.approx(
        Ex2, S.B.CreateFMul(X, S.number(IsDecimal ? numbers::ln10 / numbers::ln2
                                                  : numbers::log2e)));
  Value *Logarithm = S.approx(Lg2, X);
  if (S.Text == "pow")
    return S.approx(Ex2, S.B.CreateFMul(Logarithm, S.Args[1]));
  return S.B.CreateFMul(
      Logarithm,
      S.number(IsDecimal ? numbers::ln2 / numbers::ln10 : numbers::ln2));
}

static Value *halfOfDouble(const Site &S) {
  Value *Bits = S.B.CreateBitCast(S.Args[0], S.B.getInt64Ty());
  return S.B.CreateTrunc(S.Text == "hi" ? S.B.CreateLShr(Bits, 32) : Bits,
                         S.Ty);
}

static Value *doubleOfHalves(const Site &S) {
  Value *High = S.B.CreateShl(S.B.CreateZExt(S.Args[0], S.B.getInt64Ty()), 32);
  return S.B.CreateBitCast(
      S.B.CreateOr(High, S.B.CreateZExt(S.Args[1], S.B.getInt64Ty())), S.Ty);
}

#define REAL "{f=f32|=f64}"
#define ROUND "_{rn|rz|rd=rm|ru=rp}"
#define FLOAT "{float=f32|double=f64}"
#define INTEGER "{int=s32|uint=u32|ll=s64|ull=u64}"

// clang-format off
static constexpr Routine Routines[] = {
  // Within CUDA's bounds on the error.
  {"{asin|acos|atan|sinh|asinh|acosh|atanh|exp|exp2|exp10|expm1|log|log2|"
   "log10|cbrt|rsqrt}" REAL, "$2 $2", openCL, "$1"},
  {"{pow|atan2|hypot}" REAL, "$2 $2 $2", openCL, "$1"},
  {"powi" REAL, "$1 $1 s32", integerPower},
  {"{sin|cos|tan|cosh}f", "f32 f32", openCL, "$1"},
  {"{sin|cos|tan|cosh}", "f64 f64", accurate, "$1"},
  {"tanhf", "f32 f32", accurate, "tanh"},
  {"tanh", "f64 f64", openCL, "tanh"},
  {"{sinpi|cospi|log1p|erf|erfc|tgamma}" REAL, "$2 $2", accurate, "$1"},
  {"sincos{pi|}" REAL, "void $2 ptr ptr", sineAndCosine, "$1"},
  {"{rcbrt|erfinv|erfcinv|erfcx|normcdf|normcdfinv|lgamma}" REAL, "$2 $2", ours, "$1"},
  {"rhypot" REAL, "$1 $1 $1", ours, "rhypot"},
  {"{norm3d|rnorm3d}" REAL, "$2 $2 $2 $2", ours, "$1"},
  {"{norm4d|rnorm4d}" REAL, "$2 $2 $2 $2 $2", ours, "$1"},

  // Exact, or correctly rounded.
  {"logb" REAL, "$1 $1", openCL, "logb"},
  {"{fmod|remainder|fdim|nextafter}" REAL, "$2 $2 $2", openCL, "$1"},
  {"remquo" REAL, "$1 $1 $1 ptr", remainderAndQuotient},
  {"{ldexp|scalbn}" REAL, "$2 $2 s32", openCL, "ldexp"},
  {"{sqrt|fabs|floor|ceil|trunc|rint|nearbyint|round}" REAL, "$2 $2", intrinsic, "$1"},
  {"copysign" REAL, "$1 $1 $1", intrinsic, "copysign"},
  {"fma" REAL, "$1 $1 $1 $1", intrinsic, "fma"},
  {"f{min|max}" REAL, "$2 $2 $2", instruction, "$1.$2"},
  {"saturatef", "f32 f32", instruction, "cvt.sat.f32.f32"},
  {"ilogb" REAL, "s32 $1", exponent},
  {"frexp" REAL, "$1 $1 ptr", splitExponent},
  {"modf" REAL, "$1 $1 ptr", fractionAndWhole},
  {"llrint" REAL, "s64 $1", instruction, "cvt.rni.s64.$1"},
  {"llround" REAL, "s64 $1", roundAwayToInteger, "cvt.rzi.s64.$1"},
  {"{is|}{nan|inf|finite}{f=f32|d=f64}", "s32 $3", classify, "$2"},
  {"signbit{f=f32|d=f64}", "s32 $1", signBit},
  {"{f=f32|d=f64}{add|sub|mul|div}" ROUND, "$1 $1 $1", instruction, "$2.$3.$1"},
  {"{f=f32|d=f64}{rcp|sqrt}" ROUND, "$1 $1", instruction, "$2.$3.$1"},
  {"fma{f=f32|f_ieee=f32|=f64}" ROUND, "$1 $1 $1 $1", instruction, "fma.$2.$1"},

  // Approximate by definition.
  {"fast_{sin|cos|log2=lg2}f", "f32 f32", instruction, "$1.approx.f32"},
  {"fast_fdividef", "f32 f32 f32", instruction, "div.approx.f32"},
  {"fast_{tan|exp|exp10|log|log10}f", "f32 f32", approximate, "$1"},
  {"fast_powf", "f32 f32 f32", approximate, "pow"},
  {"fast_sincosf", "void f32 ptr ptr", approximate, "sincos"},

  // Conversions.
  {FLOAT "2" INTEGER ROUND, "$2 $1", instruction, "cvt.$3i.$2.$1"},
  {INTEGER "2" FLOAT ROUND, "$2 $1", instruction, "cvt.$3.$2.$1"},
  {"double2float" ROUND, "f32 f64", instruction, "cvt.$1.f32.f64"},
  {"float2half_rn", "s16 f32", instruction, "cvt.rn.f16.f32"},
  {"half2float", "f32 s16", instruction, "cvt.f32.f16"},
  {"float_as_{int|uint}", "s32 f32", sameBits},
  {"{int|uint}_as_float", "f32 s32", sameBits},
  {"double_as_longlong", "s64 f64", sameBits},
  {"longlong_as_double", "f64 s64", sameBits},
  {"double2{hi|lo}int", "s32 f64", halfOfDouble, "$1"},
  {"hiloint2double", "f64 s32 s32", doubleOfHalves},

  // Integers.
  {"{=s32|u=u32|ll=s64|ull=u64}{min|max}", "$1 $1 $1", instruction, "$2.$1"},
  {"{=s32|ll=s64}abs", "$1 $1", instruction, "abs.$1"},
  {"{=s|u}mul{=32|64}hi", "s$2 s$2 s$2", instruction, "mul.hi.$1$2"},
  {"{=s|u}mul24", "s32 s32 s32", instruction, "mul24.lo.$132"},
  {"{=s|u}sad", "s32 s32 s32 s32", instruction, "sad.$132"},
  {"{=s|u}{=0|r=1}hadd", "s32 s32 s32", average, "$1$2"},
  {"brev{=32|ll=64}", "s$1 s$1", instruction, "brev.b$1"},
  {"{clz|popc}{=32|ll=64}", "s32 s$2", instruction, "$1.b$2"},
  {"ffs{=32|ll=64}", "s32 s$1", firstSetBit},
  {"byte_perm", "s32 s32 s32 s32", permuteBytes},
};
// clang-format on

static Type *parseType(LLVMContext &Context, StringRef Name) {
  if (Name == "void")
    return Type::getVoidTy(Context);
  if (Name == "ptr")
    return PointerType::getUnqual(Context);
  if (Name.starts_with("f"))
    return Name == "f32" ? Type::getFloatTy(Context)
                         : Type::getDoubleTy(Context);
  return Type::getIntNTy(Context, std::stoi(Name.drop_front().str()));
}

/// A function that was imported from PTX takes and gives only integers.
static bool isDeclaredAs(const Function &F, ArrayRef<Type *> Signature) {
  auto Fits = [&](Type *Declared, Type *Wanted) {
    return Declared == Wanted ||
           (Declared->isPointerTy() && Wanted->isPointerTy()) ||
           (Declared->isIntegerTy() && !Wanted->isVoidTy() &&
            CastInst::isBitOrNoopPointerCastable(Declared, Wanted,
                                                 F.getDataLayout()));
  };
  return !F.isVarArg() &&
         std::ranges::equal(F.getFunctionType()->subtypes(), Signature, Fits);
}

static bool replaceCalls(Function &F, const Routine &R, const NameMatch &Match,
                         bool FastMath) {
  std::string Spelling = Match.substitute(R.Signature);
  SmallVector<Type *> Signature;
  for (StringRef Name : split(Spelling, ' '))
    Signature.push_back(parseType(F.getContext(), Name));
  if (!isDeclaredAs(F, Signature))
    return false;
  std::string Text = Match.substitute(R.Text);
  for (User *U : SmallSetVector<User *, 8>(F.user_begin(), F.user_end()))
    if (auto *Call = dyn_cast<CallInst>(U);
        Call && Call->getCalledFunction() == &F) {
      if (R.Emit == openCL)
        F.getContext().diagnose(
            OptimizationRemark("ptx2spv-libdevice", "OpenCLMaths", Call)
            << "'" << F.getName() << "' is computed by OpenCL's '" << Text
            << "'");
      IRBuilder<> B(Call);
      SmallVector<Value *> Arguments(Call->args());
      for (auto [Argument, Ty] : zip(Arguments, drop_begin(Signature)))
        if (Argument->getType()->isIntegerTy())
          Argument = B.CreateBitOrPointerCast(Argument, Ty);
      Value *Result = R.Emit({B, Text, Signature[0], Arguments, FastMath});
      replaceInstruction(*Call, B.CreateBitCast(Result, Call->getType()));
    }
  return true;
}

bool LibdevicePass::lower(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (Function &F : M)
    if (StringRef Name = F.getName();
        F.isDeclaration() && Name.consume_front("__nv_"))
      for (const Routine &R : Routines)
        if (std::optional<NameMatch> Match = NameMatch::match(R.Name, Name))
          Changed |= replaceCalls(F, R, *Match, Options.FastMath);
  return Changed;
}
