//===- Devices.cpp - Choosing, starting and resetting the device ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The driver has one device, so a thread's choice of device is only a choice of
// context, and the driver keeps that.
//
//===----------------------------------------------------------------------===//

#include "CallDriver.h"
#include "Calls.h"
#include "Registry.h"
#include <atomic>

using namespace ptx2spv::cudart;

static constexpr CUdevice TheDevice = 0;

/// The primary context, once we hold a reference to it.
static std::atomic<CUcontext> Primary;

/// Takes our one reference to the primary context. A reset, by either API,
/// leaves the context inactive until it is retained again.
static Status activatePrimary() {
  unsigned Flags;
  int Active;
  if (Status S = cuDevicePrimaryCtxGetState(TheDevice, &Flags, &Active))
    return S;
  if (Active && Primary)
    return cudaSuccess;
  CUcontext Context;
  if (Status S = cuDevicePrimaryCtxRetain(&Context, TheDevice))
    return S;
  if (Primary.exchange(Context))
    return cuDevicePrimaryCtxRelease(TheDevice);
  return cudaSuccess;
}

Status ptx2spv::cudart::enterContext() {
  CUcontext Current;
  if (Status S = cuInit(0))
    return S;
  if (Status S = cuCtxGetCurrent(&Current))
    return S;
  // Until we have the primary context, we cannot tell whether it is current.
  if (Current && Primary && Current != Primary)
    return cudaSuccess;
  if (Status S = activatePrimary())
    return S;
  return Current ? CUDA_SUCCESS : cuCtxSetCurrent(Primary);
}

static Status checkDevice(int Ordinal) {
  CUdevice Device;
  return cuDeviceGet(&Device, Ordinal);
}

Status impl::cudaRuntimeGetVersion(int *Version) {
  if (!Version)
    return cudaErrorInvalidValue;
  *Version = CUDART_VERSION;
  return cudaSuccess;
}

Status impl::cudaGetDriverEntryPointByVersion(
    const char *Name, void **Function, unsigned Version,
    unsigned long long Flags, cudaDriverEntryPointQueryResult *Result) {
  if (Flags == cudaEnableDefault)
    Flags = DefaultStream ? cudaEnablePerThreadDefaultStream
                          : cudaEnableLegacyStream;
  return callDriver(cuGetProcAddress, Name, Function, Version, Flags, Result);
}

Status impl::cudaGetDriverEntryPoint(const char *Name, void **Function,
                                     unsigned long long Flags,
                                     cudaDriverEntryPointQueryResult *Result) {
  return impl::cudaGetDriverEntryPointByVersion(Name, Function, CUDART_VERSION,
                                                Flags, Result);
}

Status impl::cudaGetDeviceCount(int *Count) {
  if (!Count)
    return cudaErrorInvalidValue;
  // Many programs look only at the count.
  *Count = 0;
  if (Status S = cuInit(0))
    return S;
  return cuDeviceGetCount(Count);
}

Status impl::cudaGetDevice(int *Device) {
  return Device ? cuDeviceGet(Device, TheDevice) : CUDA_ERROR_INVALID_VALUE;
}

Status impl::cudaSetDevice(int Device) {
  if (Status S = impl::cudaInitDevice(Device, 0, 0))
    return S;
  return cuCtxSetCurrent(Primary);
}

Status impl::cudaInitDevice(int Device, unsigned DeviceFlags, unsigned Flags) {
  if (Status S = checkDevice(Device))
    return S;
  if (Flags & ~cudaInitDeviceFlagsAreValid)
    return cudaErrorInvalidValue;
  if (Flags)
    if (Status S = impl::cudaSetDeviceFlags(DeviceFlags))
      return S;
  return activatePrimary();
}

Status impl::cudaChooseDevice(int *Device, const cudaDeviceProp *Wanted) {
  return Wanted ? impl::cudaGetDevice(Device) : cudaErrorInvalidValue;
}

Status impl::cudaSetValidDevices(int *Devices, int Count) {
  if (Count < 0 || (Count && !Devices))
    return cudaErrorInvalidValue;
  for (int I = 0; I < Count; ++I)
    if (Status S = checkDevice(Devices[I]))
      return S;
  return cudaSuccess;
}

Status impl::cudaGetDeviceFlags(unsigned *Flags) {
  if (Status S = cuCtxGetFlags(Flags))
    return S;
  *Flags |= cudaDeviceMapHost;
  return cudaSuccess;
}

Status impl::cudaSetDeviceFlags(unsigned Flags) {
  if ((Flags & ~cudaDeviceMask) ||
      std::popcount(Flags & cudaDeviceScheduleMask) > 1)
    return cudaErrorInvalidValue;
  // The primary context always maps the host's memory.
  return cuDevicePrimaryCtxSetFlags(TheDevice, Flags & ~cudaDeviceMapHost);
}

Status impl::cudaDeviceReset() {
  if (Status S = cuDevicePrimaryCtxReset(TheDevice))
    return S;
  return renewManaged();
}

// A device is not its own peer, and there is no other.

Status impl::cudaDeviceCanAccessPeer(int *Can, int Device, int Peer) {
  if (!Can)
    return cudaErrorInvalidValue;
  *Can = 0;
  return checkDevice(Device) ? cudaErrorInvalidDevice : checkDevice(Peer);
}

Status impl::cudaDeviceEnablePeerAccess(int, unsigned) {
  return cudaErrorInvalidDevice;
}

Status impl::cudaDeviceDisablePeerAccess(int Peer) {
  return checkDevice(Peer) ? cudaErrorInvalidDevice
                           : cudaErrorPeerAccessNotEnabled;
}
