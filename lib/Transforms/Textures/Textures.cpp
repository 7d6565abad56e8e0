//===- Textures.cpp - Textures and surfaces, in software ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenCL's images cannot be reached through a handle, and do not filter as
// NVIDIA's do. So a handle is the address of a TextureDescriptor, and the
// device library reads the texels as ordinary memory:
//
//   tex.2d.v4.f32.f32 {r, _, _, _}, [t, {x, y}]
//     =>  %mode = load i32, t + 4
//         %r = call i32 @__ptx2spv_sample_flat(t, %mode, i32 0, x, y, ...)
//
// That function has code for every format and address mode. Where the options
// give the mode of a kernel's parameter, it is a constant, and the device's
// compiler keeps about a tenth of the code.
//
//===----------------------------------------------------------------------===//

#include "Textures.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Support/Reflection.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"

using namespace llvm;
using namespace ptx2spv;

bool TexturesPass::lower(Module &M, ModuleAnalysisManager &AM) {
  FetchLowering Fetches(Options);
  FunctionSet Users;
  auto Lower = [&](IRBuilderBase &B,
                   const PTXCall &I) -> std::optional<Values> {
    using enum ptx::Opcode;
    ptx::Opcode Code = I.Op.opcode();
    bool IsFetch = is_contained({Tex, Tld4}, Code);
    bool IsAccess = is_contained({Suld, Sust, Sured}, Code);
    if (!IsFetch && !IsAccess && !is_contained({Txq, Suq, Istypep}, Code))
      return std::nullopt;
    Users.insert(I.Call->getFunction());
    return IsFetch    ? Fetches.lower(B, I)
           : IsAccess ? lowerSurfaceAccess(B, I, Options)
                      : lowerQuery(B, I, Options);
  };
  // Splitting a block moves what follows, so this order moves the least.
  if (!replacePTXCalls(
          to_vector(reverse(RareInstructions::of(M, AM).ptxCalls())), Lower))
    return false;
  Fetches.shareSamplers();

  for (Function *F : Users)
    noteEmulation(*F, EmulatedTextures);
  if (Options.ABI == KernelABI::Context)
    for (Function *F : functionsReaching(Users))
      if (isKernel(*F))
        marks::StoredPointers.set(*F);
  return true;
}
