//===- Server.h - Translating for another process ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_DRIVER_SERVER_H
#define PTX2SPV_DRIVER_SERVER_H

namespace ptx2spv {

/// Answers the requests of Wire.h that come on \p Socket, until it is closed.
void serve(int Socket);

} // namespace ptx2spv

#endif // PTX2SPV_DRIVER_SERVER_H
