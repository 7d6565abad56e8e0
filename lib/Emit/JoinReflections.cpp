//===- JoinReflections.cpp - Many reflections as one ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Emit/Join.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <set>

using namespace llvm;

std::string ptx2spv::joinReflections(ArrayRef<std::string> Reflections) {
  json::Value Last = nullptr;
  json::Array Kernels;
  std::set<std::string> Requirements;
  for (const std::string &Text : Reflections) {
    Last = cantFail(json::parse(Text));
    for (json::Value &Kernel : *Last.getAsObject()->getArray("kernels"))
      Kernels.push_back(std::move(Kernel));
    for (const json::Value &Name : *Last.getAsObject()->getArray("requires"))
      Requirements.insert(Name.getAsString()->str());
  }
  json::Object &Joined = *Last.getAsObject();
  Joined["kernels"] = std::move(Kernels);
  Joined["requires"] = json::Array(Requirements);
  return formatv("{0:2}\n", Last);
}
