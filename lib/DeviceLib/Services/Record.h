//===- Record.h - Adding a record to the output -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A record is put together twice: once to measure it, and once into the room
// that the thread has then reserved.
//
// No fork here has branches on both sides, or the quirk `missed-joins` would
// keep each kernel with an `assert` from being vectorised.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_DEVICELIB_SERVICES_RECORD_H
#define PTX2SPV_LIB_DEVICELIB_SERVICES_RECORD_H

#include "Device.h"
#include "ptx2spv/DeviceLib/Output.h"
#include "ptx2spv/Support/Status.h"

namespace ptx2spv::device {

class Record {
public:
  void number(uint64_t Value) {
#pragma nounroll
    for (int Byte = 0; Byte != 8; ++Byte, Value >>= 8)
      put(char(Value));
  }

  /// The same, and with less code, while the record has had only numbers.
  void alignedNumber(uint64_t Value) {
    if (Size < Room) {
      auto *Words = reinterpret_cast<GLOBAL uint32_t *>(Start + Size);
      Words[0] = Value;
      Words[1] = Value >> 32;
    }
    Size += sizeof(Value);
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
    do {
      Size = 2 * sizeof(uint32_t);
      Body();
    } while (!Room && reserve(Output, Kind));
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
    bool IsFull = __atomic_load_n(&Output->Used, __ATOMIC_RELAXED) >= Capacity;
    uint32_t At =
        __atomic_fetch_add(&Output->Used, IsFull ? 0 : Bytes, __ATOMIC_RELAXED);
    bool Fits = (At < Capacity) & (Bytes <= Capacity - At);
    __atomic_fetch_add(&Output->Lost, !Fits, __ATOMIC_RELAXED);
    Start += At;
    auto *Words = reinterpret_cast<GLOBAL uint32_t *>(Start);
    if (At < Capacity) {
      // Without room, the kind goes where the size of 0 then overwrites it.
      Words[Fits] = uint32_t(Kind);
      Words[0] = Fits ? Bytes : 0;
    }
    Room = Bytes;
    return Fits;
  }

  GLOBAL char *Start = nullptr;
  uint32_t Size = 0;
  uint32_t Room = 0;
};

/// Only the first status stays.
inline void setStatus(GLOBAL uint32_t *Word, Status Why) {
  uint32_t Ok = 0;
  __scoped_atomic_compare_exchange_n(Word, &Ok, uint32_t(Why), false,
                                     __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                     __MEMORY_SCOPE_DEVICE);
}

} // namespace ptx2spv::device

#endif // PTX2SPV_LIB_DEVICELIB_SERVICES_RECORD_H
