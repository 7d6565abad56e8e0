//===- ScalarBuilder.h - What the scalar families share ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_SCALAR_SCALARBUILDER_H
#define PTX2SPV_LIB_TRANSFORMS_SCALAR_SCALARBUILDER_H

#include "ptx2spv/DeviceLib/Rounding.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Support/Options.h"

namespace ptx2spv::scalar {

using ptx::Mod;
using ptx::Opcode;

/// The name of what one lane of \p T holds: `f16` for `.f16x2`.
llvm::StringRef formatOf(ptx::Type T);

/// Whether \p T is a floating-point type that is computed on as f32.
bool isNarrowFloat(ptx::Type T);

/// Replaces one instruction, whose operands and modifiers it knows.
class ScalarBuilder : public llvm::IRBuilder<> {
public:
  ScalarBuilder(const PTXCall &Call, const LoweringOptions &Options)
      : IRBuilder(Call.Call), Call(Call), Op(Call.Op), Options(Options) {
    for (Role R : {Role::A, Role::B, Role::C})
      Sources.append(Call.operands(R));
  }

  const PTXCall &Call;
  const ptx::Operation &Op;
  const LoweringOptions &Options;

  /// Those of a, b and c that it has, for what treats them all alike.
  Values Sources;

  llvm::Value *operand(Role R) const { return Call.operand(R); }
  llvm::Type *resultType() const { return Call.Call->getType(); }
  /// The rounding modifier, integer or floating-point; by default, to nearest.
  Rounding rounding() const;
  /// Whether `.ftz` is present and honoured.
  bool flushes() const { return Op.has(Mod::Ftz) && !Options.FastMath; }
  /// Whether it is, and the results are f32.
  bool flushesF32() const { return flushes() && formatOf(Op.type()) == "f32"; }
  /// Whether subnormal f32 numbers are computed in software.
  bool hasSoftDenormals() const {
    return Options.Device.SoftDenormals && !Options.FastMath;
  }

  /// Records for the reflection that \p What is emulated.
  void note(llvm::StringRef What);
  llvm::Value *modeArgument(Rounding Mode) { return getInt32(uint32_t(Mode)); }
  /// Calls the library's `Name_f32`, `Name_f64`, `Name_b32` or `Name_b64`,
  /// whose result has the type of its first argument.
  llvm::CallInst *callTyped(const llvm::Twine &Name,
                            llvm::ArrayRef<llvm::Value *> Arguments);
  /// The same, for a routine that flushes its result.
  llvm::Value *callFlushing(const llvm::Twine &Name,
                            llvm::ArrayRef<llvm::Value *> Arguments);

  /// \p Width bits of the integer \p V from \p Start on, extended to its type.
  llvm::Value *extractField(llvm::Value *V, unsigned Start, unsigned Width,
                            bool Signed);
  /// \p Into with \p Width bits from \p Start on replaced by those of \p Field.
  llvm::Value *insertField(llvm::Value *Into, llvm::Value *Field,
                           unsigned Start, unsigned Width);
  /// Clamps \p V, which is signed if \p FromSigned, to an integer type's range.
  llvm::Value *clampTo(llvm::Value *V, bool FromSigned, unsigned Width,
                       bool ToSigned);
  /// Joins lanes, the lowest first, into a value of the result type. A lane
  /// that is an integer has no bit set above \p Width.
  llvm::Value *packLanes(llvm::ArrayRef<llvm::Value *> Lanes, unsigned Width);

  /// One lane of \p V, which has the floating-point type \p T, as f32 or f64.
  llvm::Value *decode(llvm::Value *V, ptx::Type T, unsigned Lane = 0);
  /// The same, with subnormal numbers flushed.
  llvm::Value *decodeFlushed(llvm::Value *V, ptx::Type T, unsigned Lane);
  /// One lane of one of the Sources, flushed if the instruction asks for it.
  llvm::Value *decodeOperand(unsigned Index, ptx::Type T, unsigned Lane = 0);
  /// An f32 as the i32 bits of one lane of the narrow type \p T. \p Random is
  /// for Rounding::Stochastic, and starts at the top bit.
  llvm::Value *encode(llvm::Value *V, ptx::Type T, Rounding Mode,
                      llvm::Value *Random = nullptr);
  /// Makes each lane of the result, of type \p T, from an f32 or f64: applies
  /// `.sat` and `.relu`, rounds, and applies `.ftz`.
  llvm::Value *mapLanes(ptx::Type T,
                        llvm::function_ref<llvm::Value *(unsigned)> Compute);
  /// Applies `.sat` or `.relu`, if present, to an f32 or f64.
  llvm::Value *clampFloat(llvm::Value *V);
  /// Applies `.ftz`, if present, to an f32; other types pass.
  llvm::Value *flushF32(llvm::Value *V) { return flushes() ? flush(V) : V; }

private:
  llvm::Value *flush(llvm::Value *V);
  /// Flushes the i32 bits of an f16 or bf16.
  llvm::Value *flushBits(llvm::Value *Bits, ptx::Type T);
};

/// \p V, an f32 or its bits, with any NaN replaced by the GPU's.
llvm::Value *createCanonicalNaN(llvm::IRBuilderBase &B, llvm::Value *V);

/// Whether the result of the conversion \p Op shows which NaN it was given.
bool hasNaNPayload(const ptx::Operation &Op);

/// Correctly rounded division and square root of scalars, in \p B's function.
llvm::Value *createDivide(llvm::IRBuilderBase &B, const Features &Device,
                          llvm::Value *Dividend, llvm::Value *Divisor);
llvm::Value *createSquareRoot(llvm::IRBuilderBase &B, const Features &Device,
                              llvm::Value *V);

/// Correctly rounded division for \p B's instruction, which applies its `.ftz`.
llvm::Value *createQuotient(ScalarBuilder &B, llvm::Value *Dividend,
                            llvm::Value *Divisor);

/// Truncates an f32 or f64 to an integer of \p Width 8, 16, 32 or 64, as `cvt`
/// does. The result has at least 32 bits.
llvm::Value *createFloatToInteger(llvm::IRBuilderBase &B, llvm::Value *V,
                                  unsigned Width, bool Signed);

// The families. Each gives the results of the instruction, or none if it is not
// one of its own.
Values lowerApproximation(ScalarBuilder &B);
Values lowerBitManipulation(ScalarBuilder &B);
Values lowerComparison(ScalarBuilder &B);
Values lowerConversion(ScalarBuilder &B);
Values lowerFloatArithmetic(ScalarBuilder &B);
Values lowerIntegerArithmetic(ScalarBuilder &B);
Values lowerVideo(ScalarBuilder &B);

} // namespace ptx2spv::scalar

#endif // PTX2SPV_LIB_TRANSFORMS_SCALAR_SCALARBUILDER_H
