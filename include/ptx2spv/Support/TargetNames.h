//===- TargetNames.h - The words for a target -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_TARGETNAMES_H
#define PTX2SPV_SUPPORT_TARGETNAMES_H

#include "ptx2spv/Support/NameTable.h"
#include "ptx2spv/Support/TargetEnv.h"

namespace ptx2spv {

inline constexpr Named<bool Features::*> FeatureNames[] = {
    {"sub-groups", &Features::SubGroups},
    {"independent-sub-groups", &Features::IndependentSubGroups},
    {"f16", &Features::F16},
    {"float-atomics", &Features::FloatAtomics},
    {"rounded-divide-sqrt", &Features::RoundedDivideSqrt},
    {"cheap-barriers", &Features::CheapBarriers},
    {"coherent-caches", &Features::CoherentCaches},
};

inline constexpr Named<DeviceDriver> DriverNames[] = {
    {"any", DeviceDriver::Any},
#define PTX2SPV_DRIVER(ID, NAME, VENDOR, VERSION) {NAME, DeviceDriver::ID},
#include "ptx2spv/Support/Quirks.def"
};

inline constexpr Named<Quirk> QuirkNames[] = {
#define PTX2SPV_QUIRK(ID, NAME, DRIVER) {NAME, Quirk::ID},
#include "ptx2spv/Support/Quirks.def"
};

inline llvm::StringRef nameOf(DeviceDriver D) {
  return DriverNames[size_t(D)].first;
}

/// What the reflection of a module that is only for \p D requires.
inline std::string capabilityOf(DeviceDriver D) {
  return "driver-" + nameOf(D).str();
}

} // namespace ptx2spv

#endif // PTX2SPV_SUPPORT_TARGETNAMES_H
