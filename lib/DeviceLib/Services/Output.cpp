//===- Output.cpp - Records for the host to print -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Record.h"
#include "ptx2spv/DeviceLib/Conversion.h"

using namespace ptx2spv::device;

/// The bits of the double for the float \p Bits, on a device without doubles.
DEVICE_FUNCTION(uint64_t, promote_bits)(uint32_t Bits) {
  uint64_t Sign = uint64_t(Bits >> 31) << 63;
  uint32_t Magnitude = Bits & 0x7fffffff;
  if (Magnitude == 0)
    return Sign;
  // A subnormal number is shifted until it looks like a normal one.
  int Shift = max(__builtin_clz(Magnitude) - 8, 0);
  int Bias = Magnitude >= 0x7f800000 ? 2047 - 255 : 1023 - 127 - Shift;
  uint64_t Quiet = uint64_t(Magnitude > 0x7f800000) << 51;
  return Sign | Quiet |
         ((uint64_t(Magnitude << Shift) << 29) + (uint64_t(Bias) << 52));
}

/// Returns the number of arguments, or -1 without a format.
DEVICE_FUNCTION(int32_t, post_printf)
(GLOBAL OutputHeader *Output, const char *Format, const char *Arguments) {
  if (!Format)
    return -1;
  Record Out;
  uint32_t Count = 0;
  Out.post(Output, RecordKind::Printf, [&] {
    PrintfArguments Given(Arguments);
    Out.text(Format);
    for (const char *At = Format; *At;) {
      Conversion C;
      At = *At == '%' ? C.parse(At + 1) : At + 1;
      if (!C.takesArgument() || Given.count() >= MaxPrintfArguments)
        continue;
      if (C.Width == Conversion::FromArgument)
        Out.number(Given.next(4));
      if (C.Precision == Conversion::FromArgument) {
        C.Precision = int32_t(Given.next(4));
        Out.number(C.Precision);
      }
      uint64_t Value = Given.next(C.argumentBytes());
      Out.number(Value);
      if (C.Kind == 's' && Value)
        Out.text(bitCast<const char *>(Value), max(C.Precision, -1));
    }
    Count = Given.count();
  });
  return int32_t(Count);
}

DEVICE_FUNCTION(void, post_assertion)
(GLOBAL uint32_t *Failure, GLOBAL OutputHeader *Output, const char *File,
 uint32_t Line, const char *Function, const char *Condition, uint32_t BlockX,
 uint32_t BlockY, uint32_t BlockZ, uint32_t ThreadX, uint32_t ThreadY,
 uint32_t ThreadZ) {
  Record Out;
  Out.post(Output, RecordKind::Assertion, [&] {
    setStatus(Failure, ptx2spv::Status::Assertion);
    Out.text(File, MaxAssertionText);
    Out.number(Line);
    Out.text(Function, MaxAssertionText);
    Out.number(BlockX);
    Out.number(BlockY);
    Out.number(BlockZ);
    Out.number(ThreadX);
    Out.number(ThreadY);
    Out.number(ThreadZ);
    Out.text(Condition, MaxAssertionText);
  });
}

DEVICE_FUNCTION([[gnu::noinline]] void, check_alarm)(GLOBAL uint32_t *Failure) {
  setStatus(Failure, ptx2spv::Status::IllegalAddress);
}

/// DeviceLib/Checks.h says what \p What and \p Where are. The host refines the
/// status from them.
DEVICE_FUNCTION([[gnu::noinline]] void, check_report)
(GLOBAL uint32_t *Failure, GLOBAL OutputHeader *Output, uint64_t Launch,
 uint64_t What, uint64_t Where, uint32_t BlockX, uint32_t BlockY,
 uint32_t BlockZ, uint32_t ThreadX, uint32_t ThreadY, uint32_t ThreadZ) {
  Record Out;
  Out.post(Output, RecordKind::Finding, [&] {
    setStatus(Failure, ptx2spv::Status::IllegalAddress);
    Out.alignedNumber(Launch);
    Out.alignedNumber(What);
    Out.alignedNumber(Where);
    Out.alignedNumber(BlockX);
    Out.alignedNumber(BlockY);
    Out.alignedNumber(BlockZ);
    Out.alignedNumber(ThreadX);
    Out.alignedNumber(ThreadY);
    Out.alignedNumber(ThreadZ);
  });
}
