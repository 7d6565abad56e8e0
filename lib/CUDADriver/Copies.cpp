//===- Copies.cpp - Copies of lines, rectangles and boxes -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Array.h"
#include "Capture.h"
#include "Rows.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;

/// An asynchronous call copies this much pageable memory aside, or else waits.
static constexpr size_t LargestStaged = 1 << 20;

namespace {
/// One side of a copy.
struct Side {
  Address Start;
  size_t Pitch, SliceBytes;
  CUmemorytype Claimed;
  /// Whether the box lies within the rows and slices that the side has.
  bool Fits;
  /// Null for pageable memory.
  std::shared_ptr<Allocation> In = Allocation::find(Start);

  bool isBuffer() const { return In && In->isBuffer(); }
  bool isOnHost() const { return !In || In->isOnHost(); }
  Address rowAt(size_t Y, size_t Z) const {
    return Start + Y * Pitch + Z * SliceBytes;
  }
};
} // namespace

static Side sideOf(const CUDA_MEMCPY3D &Box, CUmemorytype Type,
                   const void *Host, CUdeviceptr Device, size_t X, size_t Y,
                   size_t Z, size_t Pitch, size_t Height) {
  size_t SliceBytes = SaturatingMultiply(Pitch, Height);
  Address Base = Type == CU_MEMORYTYPE_HOST ? addressOf(Host) : Device;
  bool HasRows = Box.Height > 1 || Box.Depth > 1;
  return {Base + X + Y * Pitch + Z * SliceBytes, Pitch, SliceBytes, Type,
          Base && (!HasRows || Box.WidthInBytes <= Pitch) &&
              (Box.Depth <= 1 || Box.Height <= Height)};
}

static Side sideOf(const CUDA_MEMCPY3D &Box, CUarray Handle, size_t X, size_t Y,
                   size_t Z, size_t Level) {
  std::shared_ptr<Array> A = Array::find(Handle);
  if (!A)
    return {};
  auto Holds = [](size_t Size, size_t First, size_t Count) {
    return SaturatingAdd(First, Count) <= std::max<size_t>(Size, 1);
  };
  const CUDA_ARRAY3D_DESCRIPTOR &Shape = A->Shape;
  const TextureDescriptor::Image &Image = A->Layout.Images[0];
  Side S = sideOf(Box, CU_MEMORYTYPE_DEVICE, nullptr, Image.Address, X, Y, Z,
                  Image.Pitch, std::max<size_t>(Shape.Height, 1));
  S.Fits = !Level && X % A->texelBytes() == 0 &&
           Holds(Shape.Width * A->texelBytes(), X, Box.WidthInBytes) &&
           Holds(Shape.Height, Y, Box.Height) &&
           Holds(Shape.Depth, Z, Box.Depth);
  return S;
}

static Side sourceOf(const CUDA_MEMCPY3D &B) {
  if (B.srcMemoryType == CU_MEMORYTYPE_ARRAY)
    return sideOf(B, B.srcArray, B.srcXInBytes, B.srcY, B.srcZ, B.srcLOD);
  return sideOf(B, B.srcMemoryType, B.srcHost, B.srcDevice, B.srcXInBytes,
                B.srcY, B.srcZ, B.srcPitch, B.srcHeight);
}

static Side targetOf(const CUDA_MEMCPY3D &B) {
  if (B.dstMemoryType == CU_MEMORYTYPE_ARRAY)
    return sideOf(B, B.dstArray, B.dstXInBytes, B.dstY, B.dstZ, B.dstLOD);
  return sideOf(B, B.dstMemoryType, B.dstHost, B.dstDevice, B.dstXInBytes,
                B.dstY, B.dstZ, B.dstPitch, B.dstHeight);
}

static bool isEmpty(const CUDA_MEMCPY3D &Box) {
  return !Box.WidthInBytes || !Box.Height || !Box.Depth;
}

static CUresult checkSide(const Side &S, const CUDA_MEMCPY3D &Box) {
  if (!S.Fits || !S.Claimed || S.Claimed > CU_MEMORYTYPE_UNIFIED)
    return CUDA_ERROR_INVALID_VALUE;
  if (!S.In)
    return require(S.Claimed != CU_MEMORYTYPE_DEVICE);
  size_t Span = SaturatingMultiplyAdd(
      Box.Depth - 1, S.SliceBytes,
      SaturatingMultiplyAdd(Box.Height - 1, S.Pitch, Box.WidthInBytes));
  return require(S.In->holds(S.Start, Span));
}

CUresult Copy::make(const CUDA_MEMCPY3D &Given) {
  Box = Given;
  if (isEmpty(Box))
    return CUDA_SUCCESS;
  if (CUresult R = checkSide(sourceOf(Box), Box))
    return R;
  return checkSide(targetOf(Box), Box);
}

CUresult Copy::run(Stream &S) const {
  // The memory of a graph's copy may have been freed since it was made.
  if (CUresult R = Copy().make(Box); R || isEmpty(Box))
    return R;
  Side From = sourceOf(Box), To = targetOf(Box);
  bool FromBuffer = From.isBuffer(), ToBuffer = To.isBuffer();
  From.In = To.In = nullptr;

  size_t Width = Box.WidthInBytes, Height = Box.Height, Depth = Box.Depth;
  if (From.Pitch == Width && To.Pitch == Width)
    Width *= std::exchange(Height, 1);
  if (Height == 1 && From.SliceBytes == Width && To.SliceBytes == Width)
    Width *= std::exchange(Depth, 1);
  auto EachRow = [=](auto CopyRow) -> Error {
    for (size_t Z = 0; Z < Depth; ++Z)
      for (size_t Y = 0; Y < Height; ++Y)
        if (Address T = To.rowAt(Y, Z), F = From.rowAt(Y, Z); T != F)
          if (Error E = CopyRow(T, F))
            return E;
    return Error::success();
  };

  bool Overlaps = AbsoluteDifference(From.Start, To.Start) < Width;
  if ((!FromBuffer && !ToBuffer) || hostDoesRows(Height * Depth) ||
      (Overlaps && device().info().IsHost))
    return S.enqueue([&](const runtime::Queue &Q) {
      return Q.call([=] {
        cantFail(EachRow([&](Address T, Address F) {
          memmove(pointerTo(T), pointerTo(F), Width);
          return Error::success();
        }));
      });
    });
  return S.enqueue([&](const runtime::Queue &Q) {
    return EachRow([&](Address T, Address F) {
      return !FromBuffer ? Q.write(T, pointerTo(F), Width)
             : !ToBuffer ? Q.read(pointerTo(T), F, Width)
                         : Q.copy(T, F, Width);
    });
  });
}

/// A GPU's driver is done with pageable memory when even an asynchronous call
/// returns, and programs rely on that.
static CUresult submit(const CUDA_MEMCPY3D &Box, Timing When, Stream &S) {
  Copy Work;
  if (CUresult R = Work.make(Box); R || isEmpty(Box))
    return R;
  Side From = sourceOf(Box), To = targetOf(Box);
  if (S.Captured.In)
    return When == Timing::Sync && (From.isOnHost() || To.isOnHost())
               ? S.Captured.In->invalidate(
                     CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED)
               : S.submit(Work);
  if (When == Timing::Async && !From.In && !To.isOnHost() && Box.Height == 1 &&
      Box.Depth == 1 && Box.WidthInBytes <= LargestStaged) {
    auto Staged =
        std::make_shared<std::string>(pointerTo(From.Start), Box.WidthInBytes);
    return S.inTurn([&] {
      CUresult R = S.enqueue([&](const runtime::Queue &Q) {
        return Q.write(To.Start, Staged->data(), Staged->size());
      });
      return R ? R : S.keep(Staged);
    });
  }
  if (CUresult R = S.submit(Work))
    return R;
  bool Waits = When == Timing::Sync || !From.In || !To.In ||
               (From.isOnHost() && To.isOnHost());
  return Waits ? S.finish() : CUDA_SUCCESS;
}

static CUDA_MEMCPY3D line(CUmemorytype ToType, Address To,
                          CUmemorytype FromType, Address From, size_t Bytes) {
  return {.srcMemoryType = FromType,
          .srcHost = pointerTo(From),
          .srcDevice = From,
          .dstMemoryType = ToType,
          .dstHost = pointerTo(To),
          .dstDevice = To,
          .WidthInBytes = Bytes,
          .Height = 1,
          .Depth = 1};
}

static constexpr CUmemorytype OnHost = CU_MEMORYTYPE_HOST,
                              OnDevice = CU_MEMORYTYPE_DEVICE,
                              InArray = CU_MEMORYTYPE_ARRAY,
                              Anywhere = CU_MEMORYTYPE_UNIFIED;

template <Timing When, CUmemorytype Type>
static CUresult copyLine(CUdeviceptr To, CUdeviceptr From, size_t Bytes,
                         Stream &S) {
  return submit(line(Type, To, Type, From, Bytes), When, S);
}
EXPORT(cuMemcpy, copyLine<Timing::Sync, Anywhere>)
EXPORT(cuMemcpyAsync, copyLine<Timing::Async, Anywhere>)
EXPORT(cuMemcpyDtoD_v2, copyLine<Timing::Sync, OnDevice>)
EXPORT(cuMemcpyDtoDAsync_v2, copyLine<Timing::Async, OnDevice>)

template <Timing When>
static CUresult upload(CUdeviceptr To, const void *From, size_t Bytes,
                       Stream &S) {
  return submit(line(OnDevice, To, OnHost, addressOf(From), Bytes), When, S);
}
EXPORT(cuMemcpyHtoD_v2, upload<Timing::Sync>)
EXPORT(cuMemcpyHtoDAsync_v2, upload<Timing::Async>)

template <Timing When>
static CUresult download(void *To, CUdeviceptr From, size_t Bytes, Stream &S) {
  return submit(line(OnHost, addressOf(To), OnDevice, From, Bytes), When, S);
}
EXPORT(cuMemcpyDtoH_v2, download<Timing::Sync>)
EXPORT(cuMemcpyDtoHAsync_v2, download<Timing::Async>)

template <Timing When>
static CUresult copyBetweenContexts(CUdeviceptr To, Context &, CUdeviceptr From,
                                    Context &, size_t Bytes, Stream &S) {
  return copyLine<When, OnDevice>(To, From, Bytes, S);
}
EXPORT(cuMemcpyPeer, copyBetweenContexts<Timing::Sync>)
EXPORT(cuMemcpyPeerAsync, copyBetweenContexts<Timing::Async>)

/// 1 for a handle that is no array, which the copy itself then refuses.
static size_t texelBytes(CUarray Handle) {
  std::shared_ptr<Array> A = Array::find(Handle);
  return A ? A->texelBytes() : 1;
}

template <Timing When, CUmemorytype Type, typename Pointer>
static CUresult copyToArray(CUarray To, size_t X, Pointer From, size_t Bytes,
                            Stream &S) {
  CUDA_MEMCPY3D Box = line(InArray, 0, Type, bit_cast<Address>(From), Bytes);
  Box.dstArray = To;
  Box.dstXInBytes = X;
  return submit(Box, When, S);
}
EXPORT(cuMemcpyDtoA_v2, copyToArray<Timing::Sync, OnDevice, CUdeviceptr>)
EXPORT(cuMemcpyHtoA_v2, copyToArray<Timing::Sync, OnHost, const void *>)
EXPORT(cuMemcpyHtoAAsync_v2, copyToArray<Timing::Async, OnHost, const void *>)

template <Timing When, CUmemorytype Type, typename Pointer>
static CUresult copyFromArray(Pointer To, CUarray From, size_t X, size_t Bytes,
                              Stream &S) {
  auto Start = bit_cast<Address>(To);
  if (Type == OnDevice && (Start | Bytes) % texelBytes(From))
    return CUDA_ERROR_INVALID_VALUE;
  CUDA_MEMCPY3D Box = line(Type, Start, InArray, 0, Bytes);
  Box.srcArray = From;
  Box.srcXInBytes = X;
  return submit(Box, When, S);
}
EXPORT(cuMemcpyAtoD_v2, copyFromArray<Timing::Sync, OnDevice, CUdeviceptr>)
EXPORT(cuMemcpyAtoH_v2, copyFromArray<Timing::Sync, OnHost, void *>)
EXPORT(cuMemcpyAtoHAsync_v2, copyFromArray<Timing::Async, OnHost, void *>)

static CUresult copyBetweenArrays(CUarray To, size_t ToX, CUarray From,
                                  size_t FromX, size_t Bytes, Stream &S) {
  if (texelBytes(To) != texelBytes(From) || Bytes % texelBytes(To))
    return CUDA_ERROR_INVALID_VALUE;
  CUDA_MEMCPY3D Box = line(InArray, 0, InArray, 0, Bytes);
  Box.dstArray = To;
  Box.dstXInBytes = ToX;
  Box.srcArray = From;
  Box.srcXInBytes = FromX;
  return submit(Box, Timing::Sync, S);
}
EXPORT(cuMemcpyAtoA_v2, copyBetweenArrays)

template <Timing When>
static CUresult copyRectangle(const CUDA_MEMCPY2D &R, Stream &S) {
  return submit({.srcXInBytes = R.srcXInBytes,
                 .srcY = R.srcY,
                 .srcMemoryType = R.srcMemoryType,
                 .srcHost = R.srcHost,
                 .srcDevice = R.srcDevice,
                 .srcArray = R.srcArray,
                 .srcPitch = R.srcPitch,
                 .dstXInBytes = R.dstXInBytes,
                 .dstY = R.dstY,
                 .dstMemoryType = R.dstMemoryType,
                 .dstHost = R.dstHost,
                 .dstDevice = R.dstDevice,
                 .dstArray = R.dstArray,
                 .dstPitch = R.dstPitch,
                 .WidthInBytes = R.WidthInBytes,
                 .Height = R.Height,
                 .Depth = 1},
                When, S);
}
EXPORT(cuMemcpy2D_v2, copyRectangle<Timing::Sync>)
EXPORT(cuMemcpy2DUnaligned_v2, copyRectangle<Timing::Sync>)
EXPORT(cuMemcpy2DAsync_v2, copyRectangle<Timing::Async>)

/// The box for peers differs only in naming contexts, which do not matter.
template <Timing When, typename Box>
static CUresult copyBox(const Box &Given, Stream &S) {
  return submit(bit_cast<CUDA_MEMCPY3D>(Given), When, S);
}
EXPORT(cuMemcpy3D_v2, copyBox<Timing::Sync, CUDA_MEMCPY3D>)
EXPORT(cuMemcpy3DAsync_v2, copyBox<Timing::Async, CUDA_MEMCPY3D>)
EXPORT(cuMemcpy3DPeer, copyBox<Timing::Sync, CUDA_MEMCPY3D_PEER>)
EXPORT(cuMemcpy3DPeerAsync, copyBox<Timing::Async, CUDA_MEMCPY3D_PEER>)

/// Waiting for the whole batch suits every order of access that it may ask for.
static CUresult submitBatch(ArrayRef<CUDA_MEMCPY3D> Boxes, bool Waits,
                            size_t *Failed, Stream &S) {
  giveIfAsked(Failed, SIZE_MAX);
  if (S.isLegacy())
    return CUDA_ERROR_INVALID_VALUE;
  for (auto [Index, Box] : enumerate(Boxes))
    if (CUresult R = Copy().make(Box)) {
      giveIfAsked(Failed, Index);
      return R;
    }
  for (const CUDA_MEMCPY3D &Box : Boxes)
    if (CUresult R = submit(Box, Timing::Async, S))
      return R;
  return Waits && !S.Captured.In ? S.finish() : CUDA_SUCCESS;
}

static CUresult copyLinesOrSayWhich(CUdeviceptr *To, CUdeviceptr *From,
                                    size_t *Bytes, size_t Count,
                                    CUmemcpyAttributes *Hints, size_t *,
                                    size_t HintCount, size_t *Failed,
                                    Stream &S) {
  if (!To || !From || !Bytes || (HintCount && !Hints))
    return CUDA_ERROR_INVALID_VALUE;
  std::vector<CUDA_MEMCPY3D> Boxes;
  for (size_t I = 0; I < Count; ++I)
    Boxes.push_back(line(Anywhere, To[I], Anywhere, From[I], Bytes[I]));
  bool Waits = any_of(ArrayRef(Hints, HintCount), [](const auto &Hint) {
    return Hint.srcAccessOrder == CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL;
  });
  return submitBatch(Boxes, Waits, Failed, S);
}
EXPORT(cuMemcpyBatchAsync, copyLinesOrSayWhich)

static CUresult copyLines(CUdeviceptr *To, CUdeviceptr *From, size_t *Bytes,
                          size_t Count, CUmemcpyAttributes *Hints,
                          size_t *Starts, size_t HintCount, Stream &S) {
  return copyLinesOrSayWhich(To, From, Bytes, Count, Hints, Starts, HintCount,
                             nullptr, S);
}
EXPORT(cuMemcpyBatchAsync_v2, copyLines)

/// A batch counts in the texels of its arrays, or else in bytes.
static CUDA_MEMCPY3D boxOf(const CUDA_MEMCPY3D_BATCH_OP &Op) {
  auto IsArray = [](const CUmemcpy3DOperand &Side) {
    return Side.type == CU_MEMCPY_OPERAND_TYPE_ARRAY;
  };
  auto UnitOf = [&](const CUmemcpy3DOperand &Side) {
    return IsArray(Side) ? texelBytes(Side.op.array.array) : 1;
  };
  size_t Unit = std::max(UnitOf(Op.src), UnitOf(Op.dst));
  CUDA_MEMCPY3D B = {.WidthInBytes = SaturatingMultiply(Op.extent.width, Unit),
                     .Height = Op.extent.height,
                     .Depth = Op.extent.depth};
  // A side that is left without a type makes the copy invalid.
#define DESCRIBE(SIDE)                                                         \
  if (!IsArray(Op.SIDE)) {                                                     \
    const auto &[Start, Width, Height, Hint] = Op.SIDE.op.ptr;                 \
    B.SIDE##MemoryType = Anywhere;                                             \
    B.SIDE##Device = Start;                                                    \
    B.SIDE##Pitch = Width ? SaturatingMultiply(Width, Unit) : B.WidthInBytes;  \
    B.SIDE##Height = Height ? Height : B.Height;                               \
  } else if (UnitOf(Op.SIDE) == Unit) {                                        \
    const auto &[Handle, At] = Op.SIDE.op.array;                               \
    B.SIDE##MemoryType = InArray;                                              \
    B.SIDE##Array = Handle;                                                    \
    B.SIDE##XInBytes = SaturatingMultiply(At.x, Unit);                         \
    B.SIDE##Y = At.y;                                                          \
    B.SIDE##Z = At.z;                                                          \
  }
  DESCRIBE(src)
  DESCRIBE(dst)
#undef DESCRIBE
  return B;
}

static CUresult copyBoxesOrSayWhich(size_t Count,
                                    CUDA_MEMCPY3D_BATCH_OP *Copies,
                                    size_t *Failed, unsigned long long Flags,
                                    Stream &S) {
  if (!Copies || Flags)
    return CUDA_ERROR_INVALID_VALUE;
  std::vector<CUDA_MEMCPY3D> Boxes;
  bool Waits = false;
  for (const CUDA_MEMCPY3D_BATCH_OP &Op : ArrayRef(Copies, Count)) {
    Boxes.push_back(boxOf(Op));
    Waits |= Op.srcAccessOrder == CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL;
  }
  return submitBatch(Boxes, Waits, Failed, S);
}
EXPORT(cuMemcpy3DBatchAsync, copyBoxesOrSayWhich)

static CUresult copyBoxes(size_t Count, CUDA_MEMCPY3D_BATCH_OP *Copies,
                          unsigned long long Flags, Stream &S) {
  return copyBoxesOrSayWhich(Count, Copies, nullptr, Flags, S);
}
EXPORT(cuMemcpy3DBatchAsync_v2, copyBoxes)
