//===- Fills.cpp - Fills of lines and rectangles --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Memory.h"
#include "Rows.h"
#include "Stream.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;

/// The longest pattern that OpenCL takes.
static constexpr size_t PatternBytes = 128;

CUresult Fill::make(const CUDA_MEMSET_NODE_PARAMS &Given) {
  Rows = Given;
  size_t Element = Rows.elementSize;
  if (!is_contained({1U, 2U, 4U}, Element))
    return CUDA_ERROR_INVALID_VALUE;
  if (!Rows.width || !Rows.height)
    return CUDA_SUCCESS;
  size_t Width = SaturatingMultiply(Rows.width, Element);
  if (Rows.height > 1 && (Rows.pitch < Width || Rows.pitch % Element))
    return CUDA_ERROR_INVALID_VALUE;
  std::shared_ptr<Allocation> In = Allocation::find(Rows.dst);
  return require(In && Rows.dst % Element == 0 &&
                 In->holds(Rows.dst, SaturatingMultiplyAdd(Rows.height - 1,
                                                           Rows.pitch, Width)));
}

/// Some drivers copy the pattern once for each time that it fits, so the
/// longest one fills all but the ends.
static Error fillRow(const runtime::Queue &Q, Address Start, size_t Bytes,
                     StringRef Pattern) {
  Address End = Start + Bytes;
  SmallVector<Address, 4> Cuts = {Start, End};
  if (Bytes > 32 * PatternBytes)
    Cuts = {Start, alignTo(Start, PatternBytes), alignDown(End, PatternBytes),
            End};
  for (auto [From, To] : zip(Cuts, drop_begin(Cuts)))
    if (Error E =
            Q.fill(From, Pattern.take_front(MinAlign(From | To, PatternBytes)),
                   To - From))
      return E;
  return Error::success();
}

CUresult Fill::run(Stream &S) const {
  // The memory of a graph's fill may have been freed since it was made.
  if (CUresult R = Fill().make(Rows); R || !Rows.width || !Rows.height)
    return R;
  size_t Width = Rows.width * Rows.elementSize, Height = Rows.height;
  if (Rows.pitch == Width)
    Width *= std::exchange(Height, 1);
  std::string Pattern;
  while (Pattern.size() < PatternBytes)
    Pattern.append(reinterpret_cast<const char *>(&Rows.value),
                   Rows.elementSize);

  if (hostDoesRows(Height) || !Allocation::find(Rows.dst)->isBuffer())
    return S.enqueue([&](const runtime::Queue &Q) {
      return Q.call([=, Rows = Rows] {
        for (size_t Y = 0; Y < Height; ++Y)
          for (size_t X = 0; X < Width; X += PatternBytes)
            Pattern.copy(pointerTo(Rows.dst + Y * Rows.pitch + X), Width - X);
      });
    });
  return S.enqueue([&](const runtime::Queue &Q) -> Error {
    for (size_t Y = 0; Y < Height; ++Y)
      if (Error E = fillRow(Q, Rows.dst + Y * Rows.pitch, Width, Pattern))
        return E;
    return Error::success();
  });
}

template <Timing When, typename T>
static CUresult fillRows(CUdeviceptr To, size_t Pitch, T Value, size_t Width,
                         size_t Height, Stream &S) {
  Fill Work;
  if (CUresult R = Work.make({To, Pitch, Value, sizeof(T), Width, Height}))
    return R;
  if (CUresult R = S.submit(Work))
    return R;
  return When == Timing::Sync && !S.Captured.In ? S.finish() : CUDA_SUCCESS;
}
EXPORT(cuMemsetD2D8_v2, fillRows<Timing::Sync, uint8_t>)
EXPORT(cuMemsetD2D16_v2, fillRows<Timing::Sync, uint16_t>)
EXPORT(cuMemsetD2D32_v2, fillRows<Timing::Sync, uint32_t>)
EXPORT(cuMemsetD2D8Async, fillRows<Timing::Async, uint8_t>)
EXPORT(cuMemsetD2D16Async, fillRows<Timing::Async, uint16_t>)
EXPORT(cuMemsetD2D32Async, fillRows<Timing::Async, uint32_t>)

template <Timing When, typename T>
static CUresult fillLine(CUdeviceptr To, T Value, size_t Count, Stream &S) {
  return fillRows<When>(To, 0, Value, Count, 1, S);
}
EXPORT(cuMemsetD8_v2, fillLine<Timing::Sync, uint8_t>)
EXPORT(cuMemsetD16_v2, fillLine<Timing::Sync, uint16_t>)
EXPORT(cuMemsetD32_v2, fillLine<Timing::Sync, uint32_t>)
EXPORT(cuMemsetD8Async, fillLine<Timing::Async, uint8_t>)
EXPORT(cuMemsetD16Async, fillLine<Timing::Async, uint16_t>)
EXPORT(cuMemsetD32Async, fillLine<Timing::Async, uint32_t>)
