//===- Handles.h - Objects that a program names by handles ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDADRIVER_HANDLES_H
#define PTX2SPV_LIB_CUDADRIVER_HANDLES_H

#include "cuda_driver_types.h"
#include "llvm/ADT/bit.h"
#include <map>
#include <memory>
#include <vector>

namespace ptx2spv::cuda {

/// An object that is never destroyed, since programs call us as they exit.
template <typename T> T &immortal() {
  static T *Object = new T;
  return *Object;
}

/// A number that is given only once, and is far from those of default streams.
inline uint64_t nextId() {
  static uint64_t Last = 1 << 20;
  return Last += 16;
}

/// A handle is a number, so one that is stale or made up finds nothing. \p
/// Unknown is the error for that.
template <typename Object, typename HandleType, CUresult Unknown>
class Handled : public std::enable_shared_from_this<Object> {
public:
  using Handle = HandleType;
  static constexpr CUresult NotFound = Unknown;

  Handled() { table()[Id] = this; }
  Handled(const Handled &) = delete;
  ~Handled() { table().erase(Id); }

  Handle handle() const { return llvm::bit_cast<Handle>(Id); }
  /// Keeps the object until close().
  Handle open() {
    Self = this->shared_from_this();
    return handle();
  }
  bool isOpen() const { return Self != nullptr; }
  /// Ends the handle. The caller must hold the object.
  void close() {
    table().erase(Id);
    Self.reset();
  }

  static std::shared_ptr<Object> find(const void *H) {
    auto Found = table().find(llvm::bit_cast<uint64_t>(H));
    return Found == table().end() ? nullptr : Found->second->shared_from_this();
  }
  static std::vector<std::shared_ptr<Object>> all() {
    std::vector<std::shared_ptr<Object>> Objects;
    for (auto [Id, Each] : table())
      Objects.push_back(Each->shared_from_this());
    return Objects;
  }

  const uint64_t Id = nextId();

private:
  static auto &table() { return immortal<std::map<uint64_t, Handled *>>(); }

  std::shared_ptr<Object> Self;
};

} // namespace ptx2spv::cuda

#endif // PTX2SPV_LIB_CUDADRIVER_HANDLES_H
