//===- Copies.cpp - Copies and fills --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Copies.h"
#include "Arrays.h"
#include "CallDriver.h"
#include "Calls.h"
#include "Registry.h"
#include <algorithm>
#include <optional>

using namespace ptx2spv::cudart;

/// The stream of an asynchronous call, or nothing for a blocking one.
using Order = std::optional<CUstream>;
static constexpr Order Blocking = std::nullopt;

/// Makes one of the two forms of a driver's call. The blocking form would use
/// the legacy stream.
template <class BlockingFn, class AsyncFn, class... Ts>
static Status perform(Order In, BlockingFn Block, AsyncFn Enqueue,
                      Ts... Arguments) {
  if (In)
    return callDriver(Enqueue, Arguments..., *In);
  if (!DefaultStream)
    return callDriver(Block, Arguments...);
  if (Status S = callDriver(Enqueue, Arguments..., DefaultStream))
    return S;
  return cuStreamSynchronize(DefaultStream);
}

static bool isEmpty(cudaExtent Extent) {
  return !Extent.width || !Extent.height || !Extent.depth;
}

//===----------------------------------------------------------------------===//
// Linear copies
//===----------------------------------------------------------------------===//

static Status copy(void *To, const void *From, size_t Size, cudaMemcpyKind Kind,
                   Order In) {
  if (unsigned(Kind) > cudaMemcpyDefault)
    return cudaErrorInvalidMemcpyDirection;
  if (!Size)
    return cudaSuccess;
  switch (Kind) {
  case cudaMemcpyHostToDevice:
    return perform(In, cuMemcpyHtoD, cuMemcpyHtoDAsync, To, From, Size);
  case cudaMemcpyDeviceToHost:
    return perform(In, cuMemcpyDtoH, cuMemcpyDtoHAsync, To, From, Size);
  case cudaMemcpyDeviceToDevice:
    return perform(In, cuMemcpyDtoD, cuMemcpyDtoDAsync, To, From, Size);
  default:
    return perform(In, cuMemcpy, cuMemcpyAsync, To, From, Size);
  }
}

Status impl::cudaMemcpy(void *To, const void *From, size_t Size,
                        cudaMemcpyKind Kind) {
  return copy(To, From, Size, Kind, Blocking);
}

Status impl::cudaMemcpyAsync(void *To, const void *From, size_t Size,
                             cudaMemcpyKind Kind, cudaStream_t Stream) {
  return copy(To, From, Size, Kind, Stream);
}

#if CUDART_VERSION >= 13000
Status impl::cudaMemcpyBatchAsync(void *const *To, const void *const *From,
                                  const size_t *Sizes, size_t Count,
                                  cudaMemcpyAttributes *Hints, size_t *Starts,
                                  size_t HintCount, cudaStream_t Stream) {
  return callDriver(cuMemcpyBatchAsync, To, From, const_cast<size_t *>(Sizes),
                    Count, Hints, Starts, HintCount, Stream);
}
#endif

static Status checkDevices(int First, int Second) {
  for (CUdevice Device : {First, Second})
    if (Status S = cuDeviceGet(&Device, Device))
      return S;
  return cudaSuccess;
}

static Status copyPeer(void *To, int ToDevice, const void *From, int FromDevice,
                       size_t Size, Order In) {
  if (Status S = checkDevices(ToDevice, FromDevice))
    return S;
  return copy(To, From, Size, cudaMemcpyDeviceToDevice, In);
}

Status impl::cudaMemcpyPeer(void *To, int ToDevice, const void *From,
                            int FromDevice, size_t Size) {
  return copyPeer(To, ToDevice, From, FromDevice, Size, Blocking);
}

Status impl::cudaMemcpyPeerAsync(void *To, int ToDevice, const void *From,
                                 int FromDevice, size_t Size,
                                 cudaStream_t Stream) {
  return copyPeer(To, ToDevice, From, FromDevice, Size, Stream);
}

//===----------------------------------------------------------------------===//
// Variables
//===----------------------------------------------------------------------===//

Status impl::cudaGetSymbolAddress(void **Pointer, const void *Symbol) {
  size_t Size;
  return Pointer ? findVariable(*Pointer, Size, Symbol) : cudaErrorInvalidValue;
}

Status impl::cudaGetSymbolSize(size_t *Size, const void *Symbol) {
  void *Pointer;
  return Size ? findVariable(Pointer, *Size, Symbol) : cudaErrorInvalidValue;
}

Status ptx2spv::cudart::findInSymbol(void *&Address, const void *Symbol,
                                     size_t Size, size_t Offset,
                                     cudaMemcpyKind Kind,
                                     cudaMemcpyKind Usual) {
  size_t Whole;
  if (Status S = findVariable(Address, Whole, Symbol))
    return S;
  if (Offset > Whole || Size > Whole - Offset)
    return cudaErrorInvalidValue;
  if (Kind != Usual && Kind != cudaMemcpyDeviceToDevice &&
      Kind != cudaMemcpyDefault)
    return cudaErrorInvalidMemcpyDirection;
  Address = static_cast<char *>(Address) + Offset;
  return cudaSuccess;
}

static Status copyToSymbol(const void *Symbol, const void *From, size_t Size,
                           size_t Offset, cudaMemcpyKind Kind, Order In) {
  void *To;
  if (Status S =
          findInSymbol(To, Symbol, Size, Offset, Kind, cudaMemcpyHostToDevice))
    return S;
  return copy(To, From, Size, Kind, In);
}

static Status copyFromSymbol(void *To, const void *Symbol, size_t Size,
                             size_t Offset, cudaMemcpyKind Kind, Order In) {
  void *From;
  if (Status S = findInSymbol(From, Symbol, Size, Offset, Kind,
                              cudaMemcpyDeviceToHost))
    return S;
  return copy(To, From, Size, Kind, In);
}

Status impl::cudaMemcpyToSymbol(const void *Symbol, const void *From,
                                size_t Size, size_t Offset,
                                cudaMemcpyKind Kind) {
  return copyToSymbol(Symbol, From, Size, Offset, Kind, Blocking);
}

Status impl::cudaMemcpyToSymbolAsync(const void *Symbol, const void *From,
                                     size_t Size, size_t Offset,
                                     cudaMemcpyKind Kind, cudaStream_t Stream) {
  return copyToSymbol(Symbol, From, Size, Offset, Kind, Stream);
}

Status impl::cudaMemcpyFromSymbol(void *To, const void *Symbol, size_t Size,
                                  size_t Offset, cudaMemcpyKind Kind) {
  return copyFromSymbol(To, Symbol, Size, Offset, Kind, Blocking);
}

Status impl::cudaMemcpyFromSymbolAsync(void *To, const void *Symbol,
                                       size_t Size, size_t Offset,
                                       cudaMemcpyKind Kind,
                                       cudaStream_t Stream) {
  return copyFromSymbol(To, Symbol, Size, Offset, Kind, Stream);
}

//===----------------------------------------------------------------------===//
// Pitched copies
//===----------------------------------------------------------------------===//

namespace {
struct Direction {
  CUmemorytype From, To;
};
} // namespace

/// For each cudaMemcpyKind.
static constexpr Direction Directions[] = {
    {CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_HOST},
    {CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_DEVICE},
    {CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_HOST},
    {CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_DEVICE},
    {CU_MEMORYTYPE_UNIFIED, CU_MEMORYTYPE_UNIFIED}};

/// Describes a copy whose widths all count bytes, even in an array.
static Status describeBytes(CUDA_MEMCPY3D &Result,
                            const cudaMemcpy3DParms &Copy) {
  if (unsigned(Copy.kind) > cudaMemcpyDefault)
    return cudaErrorInvalidMemcpyDirection;
  auto [Width, Height, Depth] = Copy.extent;
  if ((Height > 1 || Depth > 1) &&
      ((!Copy.srcArray && Width > Copy.srcPtr.pitch) ||
       (!Copy.dstArray && Width > Copy.dstPtr.pitch)))
    return cudaErrorInvalidPitchValue;

  auto [From, To] = Directions[Copy.kind];
  // The driver reads whichever of the three addresses suits the type.
  Result = {.srcXInBytes = Copy.srcPos.x,
            .srcY = Copy.srcPos.y,
            .srcZ = Copy.srcPos.z,
            .srcMemoryType = Copy.srcArray ? CU_MEMORYTYPE_ARRAY : From,
            .srcHost = Copy.srcPtr.ptr,
            .srcDevice = toDriver<CUdeviceptr>(Copy.srcPtr.ptr),
            .srcArray = toDriver<CUarray>(Copy.srcArray),
            .srcPitch = Copy.srcPtr.pitch,
            .srcHeight = Copy.srcPtr.ysize,
            .dstXInBytes = Copy.dstPos.x,
            .dstY = Copy.dstPos.y,
            .dstZ = Copy.dstPos.z,
            .dstMemoryType = Copy.dstArray ? CU_MEMORYTYPE_ARRAY : To,
            .dstHost = Copy.dstPtr.ptr,
            .dstDevice = toDriver<CUdeviceptr>(Copy.dstPtr.ptr),
            .dstArray = toDriver<CUarray>(Copy.dstArray),
            .dstPitch = Copy.dstPtr.pitch,
            .dstHeight = Copy.dstPtr.ysize,
            .WidthInBytes = Width,
            .Height = Height,
            .Depth = Depth};
  return cudaSuccess;
}

/// Gives \p Change each width that counts the elements of an array, and their
/// size.
static Status convertWidths(cudaMemcpy3DParms &Copy, auto Change) {
  ArraySize From, To;
  for (auto [Size, Array] :
       {std::pair(&From, Copy.srcArray), std::pair(&To, Copy.dstArray)})
    if (Array)
      if (Status S = measure(*Size, Array))
        return S;
  if (Copy.srcArray && Copy.dstArray && From.ElementBytes != To.ElementBytes)
    return cudaErrorInvalidValue;
  Change(Copy.srcPos.x, From.ElementBytes);
  Change(Copy.dstPos.x, To.ElementBytes);
  Change(Copy.extent.width, std::max(From.ElementBytes, To.ElementBytes));
  return cudaSuccess;
}

Status ptx2spv::cudart::describeCopy(CUDA_MEMCPY3D &Result,
                                     const cudaMemcpy3DParms *Given) {
  if (!Given || (Given->srcArray && Given->srcPtr.ptr) ||
      (Given->dstArray && Given->dstPtr.ptr))
    return cudaErrorInvalidValue;
  cudaMemcpy3DParms Copy = *Given;
  if (Status S = convertWidths(Copy, [](size_t &Width, size_t Bytes) {
        Width = std::min(Width, SIZE_MAX / Bytes) * Bytes;
      }))
    return S;
  return describeBytes(Result, Copy);
}

Status ptx2spv::cudart::recoverCopy(cudaMemcpy3DParms &Copy,
                                    const CUDA_MEMCPY3D &D) {
  Copy = {.srcPos = {D.srcXInBytes, D.srcY, D.srcZ},
          .dstPos = {D.dstXInBytes, D.dstY, D.dstZ},
          .extent = {D.WidthInBytes, D.Height, D.Depth},
          .kind = cudaMemcpyDefault};
  auto AddressOf = [](CUmemorytype Type, const void *Host, CUdeviceptr Device) {
    return Type == CU_MEMORYTYPE_HOST ? const_cast<void *>(Host)
                                      : std::bit_cast<void *>(Device);
  };
  CUmemorytype From = D.srcMemoryType, To = D.dstMemoryType;
  if (From == CU_MEMORYTYPE_ARRAY) {
    Copy.srcArray = std::bit_cast<cudaArray_t>(D.srcArray);
    From = CU_MEMORYTYPE_DEVICE;
  } else {
    Copy.srcPtr = {AddressOf(From, D.srcHost, D.srcDevice), D.srcPitch,
                   D.WidthInBytes, D.srcHeight};
  }
  if (To == CU_MEMORYTYPE_ARRAY) {
    Copy.dstArray = std::bit_cast<cudaArray_t>(D.dstArray);
    To = CU_MEMORYTYPE_DEVICE;
  } else {
    Copy.dstPtr = {AddressOf(To, D.dstHost, D.dstDevice), D.dstPitch,
                   D.WidthInBytes, D.dstHeight};
  }
  for (const Direction &Way : Directions)
    if (Way.From == From && Way.To == To)
      Copy.kind = static_cast<cudaMemcpyKind>(&Way - Directions);
  return convertWidths(Copy,
                       [](size_t &Width, size_t Bytes) { Width /= Bytes; });
}

static Status copy3D(const cudaMemcpy3DParms *Copy, Order In) {
  CUDA_MEMCPY3D Description;
  if (Status S = describeCopy(Description, Copy))
    return S;
  if (isEmpty(Copy->extent))
    return cudaSuccess;
  return perform(In, cuMemcpy3D, cuMemcpy3DAsync, &Description);
}

static Status copy2D(void *To, size_t ToPitch, const void *From,
                     size_t FromPitch, size_t Width, size_t Height,
                     cudaMemcpyKind Kind, Order In) {
  cudaMemcpy3DParms Copy = {
      .srcPtr = {const_cast<void *>(From), FromPitch, Width, Height},
      .dstPtr = {To, ToPitch, Width, Height},
      .extent = {Width, Height, 1},
      .kind = Kind};
  return copy3D(&Copy, In);
}

Status impl::cudaMemcpy2D(void *To, size_t ToPitch, const void *From,
                          size_t FromPitch, size_t Width, size_t Height,
                          cudaMemcpyKind Kind) {
  return copy2D(To, ToPitch, From, FromPitch, Width, Height, Kind, Blocking);
}

Status impl::cudaMemcpy2DAsync(void *To, size_t ToPitch, const void *From,
                               size_t FromPitch, size_t Width, size_t Height,
                               cudaMemcpyKind Kind, cudaStream_t Stream) {
  return copy2D(To, ToPitch, From, FromPitch, Width, Height, Kind, Stream);
}

Status impl::cudaMemcpy3D(const cudaMemcpy3DParms *Copy) {
  return copy3D(Copy, Blocking);
}

Status impl::cudaMemcpy3DAsync(const cudaMemcpy3DParms *Copy,
                               cudaStream_t Stream) {
  return copy3D(Copy, Stream);
}

static Status copy3DPeer(const cudaMemcpy3DPeerParms *Peers, Order In) {
  if (!Peers)
    return cudaErrorInvalidValue;
  if (Status S = checkDevices(Peers->dstDevice, Peers->srcDevice))
    return S;
  // Either side may be the host's memory.
  cudaMemcpy3DParms Copy = {Peers->srcArray, Peers->srcPos,    Peers->srcPtr,
                            Peers->dstArray, Peers->dstPos,    Peers->dstPtr,
                            Peers->extent,   cudaMemcpyDefault};
  return copy3D(&Copy, In);
}

Status impl::cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms *Copy) {
  return copy3DPeer(Copy, Blocking);
}

Status impl::cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms *Copy,
                                   cudaStream_t Stream) {
  return copy3DPeer(Copy, Stream);
}

//===----------------------------------------------------------------------===//
// Copies with an array, which count in bytes
//===----------------------------------------------------------------------===//

namespace {
/// Memory, or a place in an array.
struct Place {
  Place(const void *Start, size_t Pitch = 0)
      : Memory{const_cast<void *>(Start), Pitch} {}
  Place(cudaArray_const_t Array, size_t X, size_t Y)
      : IsArray(true), Array(const_cast<cudaArray_t>(Array)), At{X, Y} {}

  bool IsArray = false;
  cudaArray_t Array = nullptr;
  cudaPos At = {};
  cudaPitchedPtr Memory = {};
};

/// A place in a copy that runs on from each row of an array to the next.
class Cursor : public Place {
public:
  using Place::Place;

  /// Fails unless there is room for \p Bytes.
  Status start(size_t Bytes) {
    if (!IsArray)
      return cudaSuccess;
    if (Status S = measure(Size, Array))
      return S;
    bool Fits = At.x < Size.RowBytes && At.y < Size.Rows &&
                Bytes <= (Size.Rows - At.y) * Size.RowBytes - At.x;
    return Fits ? cudaSuccess : cudaErrorInvalidValue;
  }
  size_t restOfRow() const { return IsArray ? Size.RowBytes - At.x : SIZE_MAX; }
  bool hasRowsOf(size_t Bytes) const {
    return !IsArray || Bytes == Size.RowBytes;
  }
  void advance(size_t Bytes) {
    if (IsArray)
      At = {(At.x + Bytes) % Size.RowBytes,
            At.y + (At.x + Bytes) / Size.RowBytes};
    else
      Memory.ptr = static_cast<char *>(Memory.ptr) + Bytes;
  }

private:
  ArraySize Size;
};
} // namespace

static Status copyRows(const Place &To, const Place &From, size_t Width,
                       size_t Height, cudaMemcpyKind Kind, Order In) {
  if ((To.IsArray && !To.Array) || (From.IsArray && !From.Array))
    return cudaErrorInvalidValue;
  CUDA_MEMCPY3D Description;
  if (Status S = describeBytes(Description, {From.Array,
                                             From.At,
                                             From.Memory,
                                             To.Array,
                                             To.At,
                                             To.Memory,
                                             {Width, Height, 1},
                                             Kind}))
    return S;
  if ((To.IsArray && Directions[Kind].To == CU_MEMORYTYPE_HOST) ||
      (From.IsArray && Directions[Kind].From == CU_MEMORYTYPE_HOST))
    return cudaErrorInvalidMemcpyDirection;
  return perform(In, cuMemcpy3D, cuMemcpy3DAsync, &Description);
}

Status impl::cudaMemcpy2DToArray(cudaArray_t To, size_t X, size_t Y,
                                 const void *From, size_t Pitch, size_t Width,
                                 size_t Height, cudaMemcpyKind Kind) {
  return copyRows({To, X, Y}, {From, Pitch}, Width, Height, Kind, Blocking);
}

Status impl::cudaMemcpy2DToArrayAsync(cudaArray_t To, size_t X, size_t Y,
                                      const void *From, size_t Pitch,
                                      size_t Width, size_t Height,
                                      cudaMemcpyKind Kind,
                                      cudaStream_t Stream) {
  return copyRows({To, X, Y}, {From, Pitch}, Width, Height, Kind, Stream);
}

Status impl::cudaMemcpy2DFromArray(void *To, size_t Pitch,
                                   cudaArray_const_t From, size_t X, size_t Y,
                                   size_t Width, size_t Height,
                                   cudaMemcpyKind Kind) {
  return copyRows({To, Pitch}, {From, X, Y}, Width, Height, Kind, Blocking);
}

Status impl::cudaMemcpy2DFromArrayAsync(void *To, size_t Pitch,
                                        cudaArray_const_t From, size_t X,
                                        size_t Y, size_t Width, size_t Height,
                                        cudaMemcpyKind Kind,
                                        cudaStream_t Stream) {
  return copyRows({To, Pitch}, {From, X, Y}, Width, Height, Kind, Stream);
}

Status impl::cudaMemcpy2DArrayToArray(cudaArray_t To, size_t ToX, size_t ToY,
                                      cudaArray_const_t From, size_t FromX,
                                      size_t FromY, size_t Width, size_t Height,
                                      cudaMemcpyKind Kind) {
  return copyRows({To, ToX, ToY}, {From, FromX, FromY}, Width, Height, Kind,
                  Blocking);
}

static Status copyAcrossRows(Cursor To, Cursor From, size_t Size,
                             cudaMemcpyKind Kind, Order In) {
  for (Cursor *Side : {&To, &From})
    if (Status S = Size ? Side->start(Size) : cudaSuccess)
      return S;
  while (Size) {
    size_t Width = std::min({Size, To.restOfRow(), From.restOfRow()});
    size_t Rows =
        To.hasRowsOf(Width) && From.hasRowsOf(Width) ? Size / Width : 1;
    To.Memory.pitch = From.Memory.pitch = Width;
    if (Status S = copyRows(To, From, Width, Rows, Kind, In))
      return S;
    To.advance(Rows * Width);
    From.advance(Rows * Width);
    Size -= Rows * Width;
  }
  return cudaSuccess;
}

Status impl::cudaMemcpyToArray(cudaArray_t To, size_t X, size_t Y,
                               const void *From, size_t Size,
                               cudaMemcpyKind Kind) {
  return copyAcrossRows({To, X, Y}, From, Size, Kind, Blocking);
}

Status impl::cudaMemcpyToArrayAsync(cudaArray_t To, size_t X, size_t Y,
                                    const void *From, size_t Size,
                                    cudaMemcpyKind Kind, cudaStream_t Stream) {
  return copyAcrossRows({To, X, Y}, From, Size, Kind, Stream);
}

Status impl::cudaMemcpyFromArray(void *To, cudaArray_const_t From, size_t X,
                                 size_t Y, size_t Size, cudaMemcpyKind Kind) {
  return copyAcrossRows(To, {From, X, Y}, Size, Kind, Blocking);
}

Status impl::cudaMemcpyFromArrayAsync(void *To, cudaArray_const_t From,
                                      size_t X, size_t Y, size_t Size,
                                      cudaMemcpyKind Kind,
                                      cudaStream_t Stream) {
  return copyAcrossRows(To, {From, X, Y}, Size, Kind, Stream);
}

Status impl::cudaMemcpyArrayToArray(cudaArray_t To, size_t ToX, size_t ToY,
                                    cudaArray_const_t From, size_t FromX,
                                    size_t FromY, size_t Size,
                                    cudaMemcpyKind Kind) {
  return copyAcrossRows({To, ToX, ToY}, {From, FromX, FromY}, Size, Kind,
                        Blocking);
}

//===----------------------------------------------------------------------===//
// Fills
//===----------------------------------------------------------------------===//

static Status fill(cudaPitchedPtr To, int Byte, cudaExtent Extent, Order In) {
  auto [Width, Height, Depth] = Extent;
  if (isEmpty(Extent))
    return cudaSuccess;
  if (Height == 1 && Depth == 1)
    return perform(In, cuMemsetD8, cuMemsetD8Async, To.ptr, Byte, Width);

  size_t Rows;
  if (Width > To.pitch || (Depth > 1 && Height > To.ysize) ||
      __builtin_mul_overflow(Height, Depth, &Rows))
    return cudaErrorInvalidValue;
  // Whole slices are one run of rows.
  if (Height == To.ysize) {
    Height = Rows;
    Depth = 1;
  }
  for (size_t Slice = 0; Slice < Depth; ++Slice) {
    CUdeviceptr Start =
        toDriver<CUdeviceptr>(To.ptr) + Slice * To.ysize * To.pitch;
    if (Status S = perform(In, cuMemsetD2D8, cuMemsetD2D8Async, Start, To.pitch,
                           Byte, Width, Height))
      return S;
  }
  return cudaSuccess;
}

Status impl::cudaMemset(void *To, int Byte, size_t Size) {
  return fill({To}, Byte, {Size, 1, 1}, Blocking);
}

Status impl::cudaMemsetAsync(void *To, int Byte, size_t Size,
                             cudaStream_t Stream) {
  return fill({To}, Byte, {Size, 1, 1}, Stream);
}

Status impl::cudaMemset2D(void *To, size_t Pitch, int Byte, size_t Width,
                          size_t Height) {
  return fill({To, Pitch}, Byte, {Width, Height, 1}, Blocking);
}

Status impl::cudaMemset2DAsync(void *To, size_t Pitch, int Byte, size_t Width,
                               size_t Height, cudaStream_t Stream) {
  return fill({To, Pitch}, Byte, {Width, Height, 1}, Stream);
}

Status impl::cudaMemset3D(cudaPitchedPtr To, int Byte, cudaExtent Extent) {
  return fill(To, Byte, Extent, Blocking);
}

Status impl::cudaMemset3DAsync(cudaPitchedPtr To, int Byte, cudaExtent Extent,
                               cudaStream_t Stream) {
  return fill(To, Byte, Extent, Stream);
}
