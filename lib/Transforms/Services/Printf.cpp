//===- Printf.cpp - vprintf and failed assertions -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// CUDA's vprintf takes its arguments in a buffer, and OpenCL's printf takes
// them one by one, after a format that must be a literal:
//
//   vprintf("%lld %hd\n", %buffer)   =>   printf("%ld %d\n", load i64 %buffer,
//                                                sext(load i16 %buffer + 8))
//
// Each vprintf stays one call, since the output of several would interleave
// with that of other threads. A format or a `%s` that is not a literal, or what
// devices get wrong, goes to the device library's formatter instead.
//
// OpenCL's `%s` takes only a literal. So where the text depends on a value,
// each case is a call of its own: each of a choice of literals, a null `%p`
// and, with Quirk::UnsignedNaNs, a negative NaN.
//
//===----------------------------------------------------------------------===//

#include "HostPrinter.h"
#include "Literals.h"
#include "ServiceCalls.h"
#include "ptx2spv/DeviceLib/Conversion.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/Failures.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;
using device::Conversion;

/// What one conversion may come to, with Quirk::LongConversions.
static constexpr int MaxConverted = 1000;
/// What `%f` can print besides its precision.
static constexpr int MaxWholeDigits = 311;
/// The most calls that one vprintf becomes.
static constexpr uint64_t MaxCases = 16;

namespace {

/// A conversion, and the text before it.
struct Piece {
  StringRef Text;
  Conversion Spec = {};
  /// Of its argument, in the buffer.
  uint64_t Offset = 0;
  /// The argument of a `%s`.
  Value *String = nullptr;
};

class Printer {
public:
  explicit Printer(const TargetEnv &Device) : Device(Device) {}

  Value *print(IRBuilderBase &B, Value *Format, Value *Buffer);
  void reportAssertion(IRBuilderBase &B, ArrayRef<Value *> Arguments);

private:
  bool isShortEnough(int64_t Bytes) const {
    return Bytes <= MaxConverted || !Device.has(Quirk::LongConversions);
  }
  bool isPortable(const Conversion &C) const;
  Value *text(IRBuilderBase &B, StringRef Text);
  Value *literal(IRBuilderBase &B, Value *Address, const Conversion &Field = {},
                 unsigned Depth = 0);
  std::optional<SmallVector<Piece>> split(IRBuilderBase &B, StringRef &Format,
                                          Value *Buffer);
  std::string convert(IRBuilderBase &B, const Piece &P, Value *Buffer,
                      SmallVectorImpl<Value *> &Arguments);
  void callOnce(IRBuilderBase &B, ArrayRef<Piece> Pieces, StringRef Rest,
                Value *Buffer);
  bool hasRareCase(const Piece &P) const {
    return P.Spec.Kind == 'p' ||
           (P.Spec.isFloat() && Device.has(Quirk::UnsignedNaNs));
  }
  void callByCases(IRBuilderBase &B, SmallVector<Piece> Pieces, StringRef Rest,
                   Value *Buffer, size_t From = 0);

  const TargetEnv &Device;
  StringMap<GlobalVariable *> Texts;
};

} // namespace

static const DataLayout &layoutOf(IRBuilderBase &B) {
  return B.GetInsertBlock()->getModule()->getDataLayout();
}

Value *Printer::text(IRBuilderBase &B, StringRef Text) {
  GlobalVariable *&Variable = Texts[Text];
  if (!Variable)
    Variable = B.CreateGlobalString(Text, "__ptx2spv_text", nvvm::Literal);
  return Variable;
}

/// Cuts and pads \p Text as a `%s` does. PoCL cannot do both.
static std::string fit(std::string Text, const Conversion &Field) {
  if (Field.Precision != Conversion::Absent)
    Text.resize(std::min<size_t>(Text.size(), Field.Precision));
  if (Field.Width > std::ssize(Text))
    Text.insert(Field.Left ? Text.size() : 0, Field.Width - Text.size(), ' ');
  return Text;
}

/// The literal at \p Address, or a choice of literals, as \p Field shows it;
/// else null.
Value *Printer::literal(IRBuilderBase &B, Value *Address,
                        const Conversion &Field, unsigned Depth) {
  if (std::optional<std::string> Text = findLiteral(Address, layoutOf(B)))
    return isShortEnough(Text->size()) ? text(B, fit(*Text, Field)) : nullptr;
  auto *Choice = dyn_cast<SelectInst>(Address);
  if (!Choice || Depth == 4)
    return nullptr;
  Value *True = literal(B, Choice->getTrueValue(), Field, Depth + 1);
  Value *False =
      True ? literal(B, Choice->getFalseValue(), Field, Depth + 1) : nullptr;
  return False ? B.CreateSelect(Choice->getCondition(), True, False) : nullptr;
}

/// Whether the printf of OpenCL devices writes what CUDA's would.
bool Printer::isPortable(const Conversion &C) const {
  if (C.Width == Conversion::FromArgument ||
      C.Precision == Conversion::FromArgument ||
      !isShortEnough(std::max(C.Width, C.Precision + MaxWholeDigits)))
    return false;
  if (C.Kind == 'p')
    return C.Width == Conversion::Absent && C.Precision == Conversion::Absent &&
           !C.Plus && !C.Space;
  return C.takesArgument() || C.Kind == '%';
}

/// Splits \p Format, unless OpenCL cannot print it. The text after the last
/// conversion is left in it.
std::optional<SmallVector<Piece>>
Printer::split(IRBuilderBase &B, StringRef &Format, Value *Buffer) {
  SmallVector<Piece> Pieces;
  unsigned Arguments = 0;
  uint64_t End = 0;
  for (size_t At; (At = Format.find('%')) != StringRef::npos;) {
    Piece &P = Pieces.emplace_back(Piece{Format.take_front(At)});
    Format =
        Format.drop_front(P.Spec.parse(Format.data() + At + 1) - Format.data());
    if (P.Spec.takesArgument()) {
      ++Arguments;
      P.Offset = alignTo(End, P.Spec.argumentBytes());
      End = P.Offset + P.Spec.argumentBytes();
    }
    if (!isPortable(P.Spec) || Arguments > device::MaxPrintfArguments)
      return std::nullopt;
    if (P.Spec.Kind != 's')
      continue;
    Value *Stored = findStored(Buffer, P.Offset, *B.GetInsertPoint());
    P.String = Stored ? literal(B, Stored, P.Spec) : nullptr;
    if (!P.String)
      return std::nullopt;
  }
  return Pieces;
}

/// \p C without what has no effect in C, and has one on PoCL.
static Conversion simplify(Conversion C) {
  if (C.Kind == 's')
    return {.Kind = 's'};
  if (C.Kind == 'c')
    return {.Left = C.Left, .Width = C.Width, .Kind = 'c'};
  bool HasSign = C.isSigned() || C.isFloat();
  C.Plus &= HasSign;
  C.Space &= HasSign && !C.Plus;
  C.Alternate &= !C.isSigned() && C.Kind != 'u';
  C.Zero &= !C.Left && (C.isFloat() || C.Precision == Conversion::Absent);
  return C;
}

static std::string spell(const Conversion &C) {
  std::string Text = "%";
  for (auto [Set, Flag] :
       zip_equal(std::array{C.Left, C.Plus, C.Space, C.Alternate, C.Zero},
                 StringRef("-+ #0")))
    Text.append(Set, Flag);
  if (C.Width != Conversion::Absent)
    Text += std::to_string(C.Width);
  if (C.Precision != Conversion::Absent)
    Text += "." + std::to_string(C.Precision);
  if (C.isInteger() && C.Bits == 64)
    Text += 'l';
  return Text + C.Kind;
}

static Value *loadBits(IRBuilderBase &B, const Piece &P, Value *Buffer) {
  return B.CreateLoad(B.getIntNTy(P.Spec.argumentBytes() * 8),
                      B.CreatePtrAdd(Buffer, B.getInt64(P.Offset)));
}

/// Whether the argument of \p P is a null pointer or a negative NaN.
static Value *isRare(IRBuilderBase &B, const Piece &P, Value *Buffer) {
  Value *Bits = loadBits(B, P, Buffer);
  return P.Spec.Kind == 'p'
             ? B.CreateIsNull(Bits)
             : B.CreateICmpUGT(Bits, B.getInt64(bit_cast<uint64_t>(-HUGE_VAL)));
}

/// Leaves \p B where \p Condition is false, and returns the other side.
static Instruction *branchOn(IRBuilderBase &B, Value *Condition) {
  Instruction *Then = nullptr, *Else = nullptr;
  SplitBlockAndInsertIfThenElse(Condition, B.GetInsertPoint(), &Then, &Else);
  B.SetInsertPoint(Else);
  return Then;
}

static uint64_t countLiterals(const Value *String) {
  const auto *Choice = dyn_cast_or_null<SelectInst>(String);
  return Choice ? countLiterals(Choice->getTrueValue()) +
                      countLiterals(Choice->getFalseValue())
                : 1;
}

static Value *callFormatter(IRBuilderBase &B, Value *Format, Value *Buffer) {
  noteEmulation(*B.GetInsertBlock()->getParent(), "printf-strings");
  return callDeviceLib(B, "vprintf", B.getInt32Ty(),
                       {B.CreateIntToPtr(Format, B.getPtrTy()), Buffer});
}

/// Appends the arguments for \p P, and returns its conversion in OpenCL.
std::string Printer::convert(IRBuilderBase &B, const Piece &P, Value *Buffer,
                             SmallVectorImpl<Value *> &Arguments) {
  Conversion C = P.Spec;
  if (!C.takesArgument())
    return "%%";
  Value *V = P.String ? P.String : loadBits(B, P, Buffer);
  if (C.isInteger() && C.Bits < 32)
    V = B.CreateIntCast(B.CreateTrunc(V, B.getIntNTy(C.Bits)), V->getType(),
                        C.isSigned());
  Arguments.push_back(C.isFloat() ? B.CreateBitCast(V, B.getDoubleTy()) : V);
  return C.Kind == 'p' ? "0x%lx" : spell(simplify(C));
}

void Printer::callOnce(IRBuilderBase &B, ArrayRef<Piece> Pieces, StringRef Rest,
                       Value *Buffer) {
  std::string Rewritten;
  SmallVector<Value *> Arguments(1);
  for (const Piece &P : Pieces) {
    Rewritten += P.Text;
    Rewritten += convert(B, P, Buffer, Arguments);
  }
  Rewritten += Rest;
  if (Rewritten.empty())
    return;
  Arguments.front() = text(B, Rewritten);
  spirv::callPrintf(B, Arguments);
}

/// One call for each combination of the cases of the pieces from \p From on.
void Printer::callByCases(IRBuilderBase &B, SmallVector<Piece> Pieces,
                          StringRef Rest, Value *Buffer, size_t From) {
  if (From == Pieces.size())
    return callOnce(B, Pieces, Rest, Buffer);
  Piece &P = Pieces[From];
  if (auto *Choice = dyn_cast_or_null<SelectInst>(P.String)) {
    Instruction *Then = branchOn(B, Choice->getCondition());
    P.String = Choice->getFalseValue();
    callByCases(B, Pieces, Rest, Buffer, From);
    B.SetInsertPoint(Then);
    P.String = Choice->getTrueValue();
    return callByCases(B, Pieces, Rest, Buffer, From);
  }
  if (hasRareCase(P)) {
    Instruction *Rare = branchOn(B, isRare(B, P, Buffer));
    callByCases(B, Pieces, Rest, Buffer, From + 1);
    B.SetInsertPoint(Rare);
    const char *Text = P.Spec.Kind == 'p' ? "(nil)"
                       : P.Spec.isUpper() ? "-NAN"
                                          : "-nan";
    P.Spec.Precision = Conversion::Absent;
    P.String = text(B, fit(Text, P.Spec));
    P.Spec = {.Kind = 's'};
  }
  callByCases(B, Pieces, Rest, Buffer, From + 1);
}

/// Returns the number of arguments, as vprintf does.
Value *Printer::print(IRBuilderBase &B, Value *Format, Value *Buffer) {
  Buffer = B.CreateIntToPtr(Buffer, B.getPtrTy());
  std::optional<std::string> Literal = findLiteral(Format, layoutOf(B));
  StringRef Rest = Literal ? StringRef(*Literal) : "";
  std::optional<SmallVector<Piece>> Pieces = split(B, Rest, Buffer);
  if (!Literal || !Pieces)
    return callFormatter(B, Format, Buffer);

  uint64_t Choices = 1, RareCases = 0;
  for (const Piece &P : *Pieces) {
    Choices = SaturatingMultiply(Choices, countLiterals(P.String));
    RareCases += hasRareCase(P);
  }
  Instruction *Call = &*B.GetInsertPoint();
  if (Choices <= MaxCases >> RareCases) {
    callByCases(B, *Pieces, Rest, Buffer);
  } else if (Choices > 1) {
    callFormatter(B, Format, Buffer);
  } else {
    SmallVector<Value *> Tests;
    for (const Piece &P : *Pieces)
      if (hasRareCase(P))
        Tests.push_back(isRare(B, P, Buffer));
    Instruction *Rare = branchOn(B, B.CreateOr(Tests));
    callOnce(B, *Pieces, Rest, Buffer);
    B.SetInsertPoint(Rare);
    callFormatter(B, Format, Buffer);
  }
  B.SetInsertPoint(Call);
  return B.getInt32(
      count_if(*Pieces, [](Piece &P) { return P.Spec.takesArgument(); }));
}

/// \p Arguments are the condition's text, the file, the line and the function.
void Printer::reportAssertion(IRBuilderBase &B, ArrayRef<Value *> Arguments) {
  auto String = [&](unsigned I) {
    if (Value *Literal = literal(B, Arguments[I]);
        isa_and_present<GlobalVariable>(Literal))
      return Literal;
    noteEmulation(*B.GetInsertBlock()->getParent(), "printf-strings");
    return B.CreateIntToPtr(Arguments[I], B.getPtrTy());
  };
  std::string Format = formatv("%.{0}s:%u: %.{0}s: block: [%u,%u,%u], thread: "
                               "[%u,%u,%u] Assertion `%.{0}s` failed.\n",
                               MaxConverted);
  SmallVector<Value *> Printed{text(B, Format), String(1), Arguments[2],
                               String(3)};
  for (SpecialRegister Id : {SpecialRegister::Ctaid, SpecialRegister::Tid})
    for (auto Axis : {RegisterRead::X, RegisterRead::Y, RegisterRead::Z})
      Printed.push_back(readSpecialRegister(B, {Id, Axis}));
  Printed.push_back(String(0));
  spirv::callPrintf(B, Printed);
}

bool PrintfPass::lower(Module &M, ModuleAnalysisManager &) {
  Printer P(Options.Device);
  bool OnHost = Options.ABI == KernelABI::Context;
  auto Print = [&](IRBuilderBase &B, ArrayRef<Value *> A) {
    return OnHost ? postPrintf(B, A[0], A[1]) : P.print(B, A[0], A[1]);
  };
  auto Fail = [&](IRBuilderBase &B, ArrayRef<Value *> Arguments) {
    if (OnHost) {
      postAssertion(B, Arguments);
    } else {
      P.reportAssertion(B, Arguments);
      // The first status stays, so the trap only stops the thread.
      emitStatus(B, Status::Assertion);
    }
    B.CreateIntrinsic(B.getVoidTy(), Intrinsic::trap, {});
    return B.getInt32(0);
  };
  bool Changed = replaceServiceCalls(M, "vprintf", {64, 64}, Print);
  for (StringRef Name : {"__assertfail", "__assert_fail"})
    Changed |= replaceServiceCalls(M, Name, {64, 64, 32, 64}, Fail);
  return Changed;
}
