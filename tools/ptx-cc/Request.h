//===- Request.h - What a command line asks for -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TOOLS_PTX_CC_REQUEST_H
#define PTX2SPV_TOOLS_PTX_CC_REQUEST_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace ptx2spv::cc {

using Arguments = std::vector<std::string>;

enum class Product {
  Help,
  Version,
  /// Preprocessed source, or a rule for make.
  Text,
  PTX,
  Fatbin,
  Object,
  DeviceLink,
  Program,
};

enum class Language { CUDA, C, CXX };

struct Source {
  std::string Path;
  Language Lang;
  /// Where in Request::Link its object goes.
  size_t LinkPosition;
};

struct Request {
  Product Goal = Product::Program;
  std::vector<Source> Sources;
  /// Empty for the usual name.
  std::string Output;
  /// Empty to look for one.
  std::string Clang;
  /// The device's target, such as sm_89.
  std::string Target;
  bool Verbose = false;
  bool Run = false;
  Arguments RunArguments;

  /// Clang's options for every source.
  Arguments Common;
  Arguments C;
  /// For C++, and so for CUDA too.
  Arguments CXX;
  /// For both sides of CUDA.
  Arguments CUDA;
  Arguments Device;
  /// For all host code, and for the link.
  Arguments Host;
  /// Objects, libraries and the linker's options, in their order.
  Arguments Link;
};

/// Reads nvcc's options. Any that it does not know is taken for Clang's.
llvm::Expected<Request> parseRequest(llvm::ArrayRef<const char *> Words);

} // namespace ptx2spv::cc

#endif // PTX2SPV_TOOLS_PTX_CC_REQUEST_H
