//===- Fetches.cpp - tex and tld4 -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Textures.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/IR/Incomplete.h"
#include "ptx2spv/Transforms/Utils/Failures.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Mod;

/// The parameters of each sampler in the library.
enum SamplerParameter : unsigned { Texture, Mode, Channel, X, Choice = X + 5 };

/// A device inlines the samplers of a function up to this many of a known mode.
/// One whose mode is not known stays about eight times as large.
static constexpr unsigned InlineBudget = 64, CostOfAnyMode = 8;

static bool isCube(const ptx::Operation &Op) {
  return Op.hasAny(Mod::Cube, Mod::Acube);
}

static bool hasIntegerCoordinates(const ptx::Operation &Op) {
  return Op.type(1) == ptx::Type::S32;
}

static std::string samplerName(const ptx::Operation &Op) {
  StringRef Kind = Op.opcode() == ptx::Opcode::Tld4   ? "gather"
                   : hasIntegerCoordinates(Op)        ? "texel"
                   : Op.hasAny(Mod::Level, Mod::Grad) ? "mipmap"
                                                      : "sample";
  return (Kind + (isCube(Op)           ? "_cube"
                  : Op.has(Mod::Dim3d) ? "_volume"
                                       : "_flat"))
      .str();
}

static Value *combineModes(IRBuilderBase &B, const Handle &Texture,
                           const Handle &Sampler) {
  constexpr uint32_t OfTexture = ~TextureMode::SamplerBits;
  Value *Kept = B.CreateSelect(
      Sampler.has(TextureMode::ForceUnnormalized),
      B.getInt32(OfTexture & ~TextureMode::NormalizedCoordinates),
      B.getInt32(OfTexture));
  Value *Format = B.CreateAnd(Texture.mode(), Kept);
  return B.CreateOr(Format, B.CreateAnd(Sampler.mode(), ~OfTexture));
}

/// Four bits for each axis, which is all that PTX allows.
static Value *packOffsets(IRBuilderBase &B, ArrayRef<Value *> Offsets) {
  Value *Packed = B.getInt32(0);
  for (auto [Axis, Offset] : enumerate(Offsets))
    Packed = B.CreateOr(B.CreateShl(B.CreateAnd(Offset, 15), 4 * Axis), Packed);
  return Packed;
}

static Value *gradientLevel(IRBuilderBase &B, const PTXCall &Call,
                            const Coordinates &At, ArrayRef<Value *> Sampled) {
  // How the hardware spreads its samples then is not known.
  stopIf(
      B,
      B.CreateIsNotNull(B.CreateAnd(Sampled[Mode], TextureMode::Anisotropic)),
      Status::AnisotropicFetch);
  Values Arguments = {Sampled[Texture]};
  append_range(Arguments,
               isCube(Call.Op) ? Sampled.slice(X, 3) : Sampled.slice(Mode, 1));
  for (Role Step : {Role::GradientX, Role::GradientY})
    Arguments.append(At.pad(Call.operands(Step), B.getFloatTy()));
  return callDeviceLib(
      B, isCube(Call.Op) ? "cube_gradient_level" : "gradient_level",
      B.getFloatTy(), Arguments);
}

/// The level that the sampler takes: whole for integer coordinates, and else in
/// 256ths.
static Value *levelOf(IRBuilderBase &B, const PTXCall &Call,
                      const Coordinates &At, const Handle &Sampler,
                      ArrayRef<Value *> Sampled) {
  Value *Level = Call.operand(Role::Level);
  if (Level && hasIntegerCoordinates(Call.Op))
    return Level;
  if (Call.Op.has(Mod::Grad))
    Level = gradientLevel(B, Call, At, Sampled);
  if (!Level)
    return B.getInt32(0);
  Level = callDeviceLib(B, "level_of_detail", B.getInt32Ty(),
                        {Sampler.descriptor(), Level});
  return hasIntegerCoordinates(Call.Op) ? B.CreateLShr(Level, 8) : Level;
}

static SmallBitVector usedResults(const CallInst &Call) {
  SmallBitVector Used(Call.getType()->getStructNumElements());
  for (const User *U : Call.users())
    if (const auto *Part = dyn_cast<ExtractValueInst>(U); !Part)
      Used.set();
    else if (!Part->use_empty())
      Used.set(Part->getIndices().front());
  return Used;
}

/// A result of type \p T, from the bits that \p Read gives for its channels.
static Value *convertResult(IRBuilderBase &B, ptx::Type T, unsigned Index,
                            function_ref<Value *(unsigned)> Read) {
  using enum ptx::Type;
  auto Real = [&](unsigned I) {
    return B.CreateBitCast(Read(I), B.getFloatTy());
  };
  if (T == F16)
    return emitPTX(B, {ptx::Opcode::Cvt, {Mod::Rn, F16, F32}}, {Real(Index)});
  if (T == F16x2)
    return emitPTX(B, {ptx::Opcode::Cvt, {Mod::Rn, F16x2, F32}},
                   {Real(2 * Index + 1), Real(2 * Index)});
  return T == F32 ? Real(Index) : Read(Index);
}

Values FetchLowering::lower(IRBuilderBase &B, const PTXCall &Call) {
  const ptx::Operation &Op = Call.Op;
  // Neither PTX nor CUDA has a way to say which comparison is meant.
  if (Call.has(Role::Depth))
    refuseAndGoOn(*Call.Call,
                  "'" + Op.str() +
                      "' with a depth to compare is valid PTX, but depth "
                      "textures are not supported");

  Handle Image(B, Call.operand(Role::Texture), Options);
  bool HasSampler = Call.has(Role::Sampler);
  Handle Sampler =
      HasSampler ? Handle(B, Call.operand(Role::Sampler), Options) : Image;
  Coordinates At(Call);
  Values Arguments = {Image.descriptor(),
                      HasSampler ? combineModes(B, Image, Sampler)
                                 : Image.mode(),
                      /*Channel=*/nullptr};
  for (Value *Coordinate : At.Point)
    Arguments.push_back(
        B.CreateBitCast(Coordinate, valueType(B.getContext(), Op.type(1))));
  Arguments.push_back(B.CreateBitCast(At.Layer, B.getInt32Ty()));
  Arguments.push_back(
      packOffsets(B, At.pad(Call.operands(Role::Offset), B.getInt32Ty())));
  Arguments.push_back(levelOf(B, Call, At, Sampler, Arguments));

  auto Read = [&](unsigned Index) {
    if (Op.opcode() == ptx::Opcode::Tld4) {
      // Counter-clockwise from the lower left; bit 0 is right, and bit 1 down.
      constexpr uint32_t Corners[] = {2, 3, 1, 0};
      Arguments[Choice] = B.getInt32(Corners[Index]);
      Index = Op.has(Mod::G) + 2 * Op.has(Mod::B) + 3 * Op.has(Mod::A);
    }
    Arguments[Channel] = B.getInt32(Index);
    return SamplerCalls.emplace_back(
        callDeviceLib(B, samplerName(Op), B.getInt32Ty(), Arguments));
  };
  SmallBitVector Used = usedResults(*Call.Call);
  Values Results;
  for (unsigned Index : seq(Op.vectorWidth()))
    Results.push_back(Used[Index] ? convertResult(B, Op.type(), Index, Read)
                                  : Constant::getNullValue(
                                        valueType(B.getContext(), Op.type())));
  // All texels are resident.
  if (Call.has(Role::P))
    Results.push_back(B.getTrue());
  return Results;
}

/// A function that only calls the sampler of \p Call, with its mode if that is
/// a constant.
static Function *outOfLine(const CallInst &Call) {
  auto *Known = dyn_cast<ConstantInt>(Call.getArgOperand(Mode));
  std::string Name = (Call.getCalledOperand()->getName() + "_" +
                      (Known ? utohexstr(Known->getZExtValue()) : "any"))
                         .str();
  Module &M = *Call.getCalledFunction()->getParent();
  if (Function *Made = M.getFunction(Name))
    return Made;
  Function *F = Function::Create(Call.getFunctionType(),
                                 GlobalValue::InternalLinkage, Name, M);
  F->addFnAttr(Attribute::NoInline);
  Values Arguments(make_pointer_range(F->args()));
  if (Known)
    Arguments[Mode] = Known;
  IRBuilder<> B(BasicBlock::Create(M.getContext(), "", F));
  B.CreateRet(B.CreateCall(Call.getCalledFunction(), Arguments));
  return F;
}

void FetchLowering::shareSamplers() {
  DenseMap<Function *, unsigned> Cost;
  for (CallInst *Call : SamplerCalls)
    Cost[Call->getFunction()] +=
        isa<Constant>(Call->getArgOperand(Mode)) ? 1 : CostOfAnyMode;
  for (CallInst *Call : SamplerCalls)
    if (Cost[Call->getFunction()] > InlineBudget)
      Call->setCalledFunction(outOfLine(*Call));
}
