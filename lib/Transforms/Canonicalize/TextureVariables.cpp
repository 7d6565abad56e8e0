//===- TextureVariables.cpp - Textures as variables of IR -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TextureVariables.h"
#include "ptx2spv/IR/Annotations.h"
#include "ptx2spv/Support/TextureDescriptor.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace ptx2spv;

/// The mode that llc gives a sampler whose initial value is \p Bits.
static TextureMode samplerMode(uint64_t Bits) {
  using enum AddressMode;
  constexpr AddressMode Modes[8] = {Wrap, Border, Clamp, Wrap, Mirror};
  TextureMode Mode;
  for (unsigned Axis : {0, 1, 2})
    Mode.setAddressMode(Axis, Modes[Bits & 7]);
  Mode.set(TextureMode::ForceUnnormalized, !(Bits & 8));
  Mode.set(TextureMode::LinearFilter, (Bits >> 4 & 3) == 1);
  return Mode;
}

static void define(GlobalVariable &Old, HandleKind Kind) {
  TextureDescriptor D = TextureDescriptor::unbound(Kind);
  if (auto *Bits = dyn_cast<ConstantInt>(Old.getInitializer());
      Bits && Kind == HandleKind::Sampler)
    D.Mode = samplerMode(Bits->getLimitedValue());
  Constant *Bytes = ConstantDataArray::get(
      Old.getContext(),
      ArrayRef(reinterpret_cast<const uint8_t *>(&D), sizeof(D)));
  auto *New = new GlobalVariable(
      *Old.getParent(), Bytes->getType(), /*isConstant=*/false,
      Old.getLinkage(), Bytes, "", &Old, GlobalValue::NotThreadLocal,
      Old.getAddressSpace(), /*isExternallyInitialized=*/true);
  New->setAlignment(Align(TextureDescriptor::Alignment));
  New->takeName(&Old);
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

void ptx2spv::defineTextureVariables(Module &M) {
  for (auto [Key, Kind] : {std::pair("texture", HandleKind::Texture),
                           std::pair("sampler", HandleKind::Sampler),
                           std::pair("surface", HandleKind::Surface)})
    for (GlobalObject *Symbol : annotatedAs(M, Key))
      if (auto *V = dyn_cast<GlobalVariable>(Symbol);
          V && V->hasInitializer() && !V->getValueType()->isArrayTy())
        define(*V, Kind);
}
