//===- KernelSignatures.cpp - Parameters as hosts pass them ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Gives each kernel parameter a type that OpenCL can set. A host can pass a
// cl_mem only to a pointer, but PTX declares addresses as plain integers:
//
//   define ptx_kernel void @k(i64 %data, i64 %count)
//
// becomes, if the kernel uses %data as an address,
//
//   define ptx_kernel void @k(ptr addrspace(1) %data, i64 %count) {
//     %0 = ptrtoint ptr addrspace(1) %data to i64
//
// This runs early, so that the signature depends on the input alone and not on
// what later passes make of it.
//
//===----------------------------------------------------------------------===//

#include "AddressTrace.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace ptx2spv;

static bool isAddressSized(const Argument &Parameter) {
  Type *Ty = Parameter.getType();
  return Ty->isIntegerTy(64) ||
         (Ty->isPointerTy() && !Parameter.hasByValAttr());
}

static bool checkKernel(Function &Kernel, const LoweringOptions &Options) {
  for (const ParameterOverride &Override : Options.Parameters)
    if (Override.Kernel == Kernel.getName() &&
        (Override.Index >= Kernel.arg_size() ||
         !isAddressSized(*Kernel.getArg(Override.Index)))) {
      refuse(Kernel, "cannot override parameter " + Twine(Override.Index) +
                         ": the kernel has no 64-bit parameter there");
      return false;
    }

  for (Argument &Parameter : Kernel.args()) {
    Type *Ty = Parameter.getType();
    Type *Passed =
        Parameter.hasByValAttr() ? Parameter.getParamByValType() : Ty;
    StringRef Problem;
    if (Kernel.getDataLayout().getTypeAllocSize(Passed).isZero())
      Problem = "has no bytes, so a host cannot set it";
    else if (Ty->isPointerTy() && !Parameter.hasByValAttr() &&
             !is_contained({nvvm::Generic, nvvm::Global, nvvm::Const},
                           Ty->getPointerAddressSpace()))
      Problem = "points to shared or local memory, which is not supported; "
                "use an '.extern .shared' array";
    if (!Problem.empty()) {
      refuse(Kernel,
             "kernel parameter " + Twine(Parameter.getArgNo()) + " " + Problem);
      return false;
    }
  }

  for (User *U : Kernel.users())
    if (auto *I = dyn_cast<Instruction>(U)) {
      refuse(*I, "'" + Kernel.getName() +
                     "' is a kernel, and device-side launches are not "
                     "supported");
      return false;
    }
  return true;
}

static bool isKnownTexture(const Argument &Parameter,
                           const LoweringOptions &Options) {
  return isAddressSized(Parameter) &&
         any_of(Options.Textures, [&](const KnownTexture &Known) {
           return Known.Parameter == Parameter.getArgNo();
         });
}

static bool isPointer(const Argument &Parameter, const LoweringOptions &Options,
                      const DenseSet<const Value *> &Addresses) {
  StringRef Kernel = Parameter.getParent()->getName();
  for (const ParameterOverride &Override : reverse(Options.Parameters))
    if (Override.Index == Parameter.getArgNo() &&
        (Override.Kernel.empty() || Override.Kernel == Kernel))
      return Override.IsPointer;
  return Parameter.getType()->isPointerTy() || Addresses.contains(&Parameter) ||
         isKnownTexture(Parameter, Options);
}

static Value *adapt(IRBuilderBase &B, Argument &New, Type *Old) {
  if (Old->isPointerTy() && New.getType()->isPointerTy())
    return B.CreateAddrSpaceCast(&New, Old);
  return B.CreateBitOrPointerCast(&New, Old);
}

/// A device may hand all threads the same bytes, so one that writes to its
/// struct gets a copy.
static void copyIfWritten(Argument &Struct) {
  if (Struct.onlyReadsMemory() || !mayBeWritten(Struct))
    return;
  Function &Kernel = *Struct.getParent();
  Type *Ty = Struct.getParamByValType();
  IRBuilder<> B(&*Kernel.getEntryBlock().begin());
  AllocaInst *Copy = B.CreateAlloca(Ty);
  Copy->setAlignment(Struct.getParamAlign().value_or(Copy->getAlign()));
  B.SetInsertPoint(&startOf(Kernel));
  Struct.replaceAllUsesWith(B.CreateAddrSpaceCast(Copy, Struct.getType()));
  B.CreateMemCpy(Copy, Copy->getAlign(), &Struct, Copy->getAlign(),
                 Kernel.getDataLayout().getTypeAllocSize(Ty));
}

static void lowerKernel(Function &Kernel, const LoweringOptions &Options,
                        const DenseSet<const Value *> &Addresses) {
  Type *Pointer = PointerType::get(Kernel.getContext(), nvvm::Global);
  Type *Integer = Type::getInt64Ty(Kernel.getContext());
  SmallVector<Type *> Types;
  for (Argument &Parameter : Kernel.args()) {
    Type *New = Parameter.getType();
    if (Parameter.hasByValAttr())
      copyIfWritten(Parameter);
    else if (isAddressSized(Parameter))
      New = isPointer(Parameter, Options, Addresses) ? Pointer : Integer;
    Parameter.removeAttrs(incompatibleAttributes(New));
    Types.push_back(New);
  }
  auto *Ty = FunctionType::get(Kernel.getReturnType(), Types, false);
  if (Ty != Kernel.getFunctionType())
    changeSignature(Kernel, Ty, adapt);
}

bool KernelSignaturesPass::lower(Module &M, ModuleAnalysisManager &) {
  SmallVector<Function *> Kernels;
  for (Function &F : M)
    if (isKernel(F) && !F.isDeclaration() && checkKernel(F, Options))
      Kernels.push_back(&F);
  if (Kernels.empty())
    return false;

  DenseSet<const Value *> Addresses = traceAddresses(M);
  for (Function *Kernel : Kernels)
    lowerKernel(*Kernel, Options, Addresses);
  return true;
}
