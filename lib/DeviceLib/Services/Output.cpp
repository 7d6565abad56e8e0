//===- Output.cpp - Records for the host to print -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A record is put together twice: once to measure it, and once into the room
// that the thread has then reserved.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/DeviceLib/Output.h"
#include "Device.h"
#include "ptx2spv/DeviceLib/Conversion.h"

using namespace ptx2spv::device;

namespace {

class Record {
public:
  void number(uint64_t Value) {
#pragma nounroll
    for (int Byte = 0; Byte != 8; ++Byte, Value >>= 8)
      put(char(Value));
  }

  /// Up to \p Limit characters, unless that is negative, and a zero.
  void text(const char *Text, int32_t Limit = -1) {
    for (int32_t I = 0; I != Limit && Text[I]; ++I)
      put(Text[I]);
    put(0);
  }

  template <typename BodyT>
  void post(GLOBAL OutputHeader *Output, RecordKind Kind, BodyT Body) {
    Start = reinterpret_cast<GLOBAL char *>(Output + 1);
#pragma nounroll
    for (int Round = 0; Round != 2; ++Round) {
      Size = 2 * sizeof(uint32_t);
      Body();
      if (Round == 0 && !reserve(Output, Kind))
        break;
    }
  }

private:
  /// Another thread may have made a string longer since it was measured.
  void put(char C) {
    if (Size < Room)
      Start[Size] = C;
    ++Size;
  }

  bool reserve(GLOBAL OutputHeader *Output, RecordKind Kind) {
    uint32_t Bytes = (Size + 3) & ~3U, Capacity = Output->Capacity;
    // A full buffer is not asked for more, so that the count cannot wrap.
    uint32_t At = __atomic_load_n(&Output->Used, __ATOMIC_RELAXED);
    if (At < Capacity)
      At = __atomic_fetch_add(&Output->Used, Bytes, __ATOMIC_RELAXED);
    bool Fits = At < Capacity && Bytes <= Capacity - At;
    Start += At;
    auto *Words = reinterpret_cast<GLOBAL uint32_t *>(Start);
    if (At < Capacity)
      Words[0] = Fits ? Bytes : 0;
    if (Fits)
      Words[1] = uint32_t(Kind);
    else
      __atomic_fetch_add(&Output->Lost, 1, __ATOMIC_RELAXED);
    Room = Bytes;
    return Fits;
  }

  GLOBAL char *Start = nullptr;
  uint32_t Size = 0;
  uint32_t Room = 0;
};

} // namespace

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
(GLOBAL OutputHeader *Output, const char *File, uint32_t Line,
 const char *Function, uint32_t BlockX, uint32_t BlockY, uint32_t BlockZ,
 uint32_t ThreadX, uint32_t ThreadY, uint32_t ThreadZ, const char *Condition) {
  Record Out;
  Out.post(Output, RecordKind::Assertion, [&] {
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
