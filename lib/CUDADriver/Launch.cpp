//===- Launch.cpp - Launches in each spelling -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Graph.h"
#include "Module.h"
#include "Stream.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;

/// Our frames hold what a GPU keeps in registers too.
static constexpr unsigned StackFactor = 4;

static CUresult checkShape(const Function &F, const runtime::Launch &Shape) {
  const Dim3 &Grid = Shape.Grid, &Block = Shape.Block;
  return require(Grid.volume() && isUInt<31>(Grid.X) &&
                 isUInt<16>(Grid.Y | Grid.Z) && Block.volume() &&
                 Block.volume() <= uint64_t(F.maxThreads()) &&
                 Block.Z <= Architecture::BlockDepth &&
                 F.Info->RequiredBlock.value_or(Block) == Block &&
                 Shape.SharedBytes <= unsigned(F.maxDynamicSharedBytes()));
}

void cuda::applyAttribute(runtime::Launch &Shape,
                          const CUlaunchAttribute &Attribute) {
  const CUlaunchAttributeValue &Value = Attribute.value;
  if (Attribute.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE)
    Shape.Cooperative = Value.cooperative;
  if (Attribute.id != CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
    return;
  Dim3 Given = {Value.clusterDim.x, Value.clusterDim.y, Value.clusterDim.z};
  Shape.Cluster = Given == Dim3{0, 0, 0} ? std::nullopt : std::optional(Given);
}

CUresult KernelLaunch::reshape(runtime::Launch New) {
  if (CUresult R = checkShape(*Kernel, New))
    return R;
  if (CUresult R = Kernel->settleCluster(New))
    return R;
  if (!New.Grid.isMultipleOf(New.Cluster.value_or(Dim3())))
    return CUDA_ERROR_INVALID_CLUSTER_SIZE;
  if (New.Cooperative && New.Grid.volume() > Kernel->residentBlocks(New))
    return CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE;
  return give(Shape, New);
}

CUresult KernelLaunch::apply(const LaunchAttributes &Attributes) {
  runtime::Launch New = Shape;
  for (const auto &[Id, Value] : Attributes)
    applyAttribute(New, {.id = Id, .value = Value});
  return reshape(New);
}

static CUresult findPacked(void **Extra, StringRef &Packed) {
  const char *Start = nullptr;
  const size_t *Size = nullptr;
  for (; *Extra != CU_LAUNCH_PARAM_END; Extra += 2)
    if (*Extra == CU_LAUNCH_PARAM_BUFFER_POINTER)
      Start = static_cast<const char *>(Extra[1]);
    else if (*Extra == CU_LAUNCH_PARAM_BUFFER_SIZE)
      Size = static_cast<const size_t *>(Extra[1]);
    else
      return CUDA_ERROR_INVALID_VALUE;
  return give(Packed, Start && Size ? StringRef(Start, *Size) : "");
}

/// The kernel would fault on memory that only the host can reach.
static CUresult checkReachable(const Function &F, StringRef Argument) {
  if (device().info().IsHost || Argument.size() != sizeof(Address))
    return CUDA_SUCCESS;
  auto In = Allocation::find(support::endian::read64le(Argument.data()));
  if (!In || In->isBuffer())
    return CUDA_SUCCESS;
  return explain(CUDA_ERROR_NOT_SUPPORTED,
                 "'" + F.Name + "' is given memory of the host's, which '" +
                     device().info().Name + "' cannot reach");
}

CUresult KernelLaunch::make(Function &F, const runtime::Launch &Given,
                            void **Separate, void **Extra) {
  if (CUresult R = F.load())
    return R;
  Kernel = F.shared_from_this();
  if (std::shared_ptr<Module> M = F.Owner.lock();
      M && is_contained(F.Info->Emulated, EmulatedTextures))
    if (CUresult R = M->Referenced.describe(Descriptors))
      return R;
  Shape = Given;
  // This block of one thread stands for the one that the kernel requires.
  if (Shape.Block == Dim3())
    Shape.Block = F.Info->RequiredBlock.value_or(Dim3());
  if (CUresult R = reshape(Shape))
    return R;
  StringRef Packed;
  if (Extra)
    if (CUresult R = findPacked(Extra, Packed))
      return R;
  if (Separate && !Packed.empty())
    return CUDA_ERROR_INVALID_VALUE;
  for (auto [Index, Parameter] : enumerate(F.Info->Parameters)) {
    StringRef Bytes = Packed.substr(*Parameter.Offset, Parameter.Size);
    if (Separate && Separate[Index])
      Bytes = {static_cast<const char *>(Separate[Index]), Parameter.Size};
    if (Bytes.size() != Parameter.Size)
      return CUDA_ERROR_INVALID_VALUE;
    if (CUresult R = checkReachable(F, Bytes))
      return R;
    Arguments.emplace_back(Bytes);
  }
  return CUDA_SUCCESS;
}

CUresult KernelLaunch::run(Stream &S) const {
  std::shared_ptr<Module> M = Kernel->Owner.lock();
  if (!M)
    return CUDA_ERROR_INVALID_HANDLE;
  M->IsInUse = true;
  runtime::Launch Full = Shape;
  if (size_t Bytes = M->Owner->Set.StackBytes;
      Bytes > Context::Settings::UsualStackBytes)
    Full.StackBytes = Bytes * StackFactor;
  auto Add = [&](const runtime::Queue &Q) {
    return Q.launch(cantFail(M->Parsed.kernel(Kernel->Name)), Full, Arguments);
  };
  return M->Binding.launch(S, Descriptors, [&] { return S.enqueue(Add); });
}

static bool isOfNodes(CUlaunchAttributeID Id) {
  return is_contained(
      {CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW,
       CU_LAUNCH_ATTRIBUTE_COOPERATIVE, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
       CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
       CU_LAUNCH_ATTRIBUTE_PRIORITY, CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP,
       CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN,
       CU_LAUNCH_ATTRIBUTE_PREFERRED_CLUSTER_DIMENSION,
       CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE,
       CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
       CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING},
      Id);
}

/// The node that \p S has just been given, if it is capturing.
static Node *lastCaptured(const Stream &S) {
  ArrayRef<CUgraphNode> Last = S.Captured.After;
  return Last.empty() ? nullptr : Node::find(Last.front()).get();
}

static CUresult submit(Function &F, const runtime::Launch &Shape, Stream &S,
                       void **Separate, void **Extra) {
  if (F.Owner.lock()->Owner != S.Owner)
    return CUDA_ERROR_INVALID_HANDLE;
  KernelLaunch Work;
  if (CUresult R = Work.make(F, Shape, Separate, Extra))
    return R;
  if (CUresult R = S.submit(std::move(Work)))
    return R;
  if (Node *New = lastCaptured(S)) {
    New->Attributes = S.Attributes;
    New->Attributes[CU_LAUNCH_ATTRIBUTE_COOPERATIVE].cooperative =
        Shape.Cooperative;
    return CUDA_SUCCESS;
  }
  return device().WaitsForLaunches ? S.finish() : CUDA_SUCCESS;
}

static CUresult submit(CUfunction Handle, const runtime::Launch &Shape,
                       Stream &S, void **Separate, void **Extra) {
  std::shared_ptr<Function> F;
  if (CUresult R = Function::resolveIn(S.Owner->handle(), Handle, F))
    return R;
  return submit(*F, Shape, S, Separate, Extra);
}

static CUresult launch(CUfunction F, unsigned GridX, unsigned GridY,
                       unsigned GridZ, unsigned X, unsigned Y, unsigned Z,
                       unsigned SharedBytes, Stream &S, void **Separate,
                       void **Extra) {
  return submit(F, {{GridX, GridY, GridZ}, {X, Y, Z}, SharedBytes}, S, Separate,
                Extra);
}
EXPORT(cuLaunchKernel, launch)

static CUresult launchTogether(CUfunction F, unsigned GridX, unsigned GridY,
                               unsigned GridZ, unsigned X, unsigned Y,
                               unsigned Z, unsigned SharedBytes, Stream &S,
                               void **Separate) {
  runtime::Launch Shape = {{GridX, GridY, GridZ}, {X, Y, Z}, SharedBytes};
  Shape.Cooperative = true;
  return submit(F, Shape, S, Separate, /*Extra=*/nullptr);
}
EXPORT(cuLaunchCooperativeKernel, launchTogether)

/// Adds to \p After the events that it records. The other attributes are for
/// applyAttribute(), or are hints, or let kernels overlap, which they need not.
static CUresult readAttribute(const CUlaunchAttribute &Attribute,
                              SmallVectorImpl<CUevent> &After) {
  const CUlaunchAttributeValue &Value = Attribute.value;
  switch (Attribute.id) {
  case CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE:
    return Value.deviceUpdatableKernelNode.deviceUpdatable
               ? unsupported("a node that the device updates")
               : CUDA_SUCCESS;
  case CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT:
    After.push_back(Value.programmaticEvent.event);
    return CUDA_SUCCESS;
  case CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT:
    After.push_back(Value.launchCompletionEvent.event);
    return CUDA_SUCCESS;
  default:
    return require(Attribute.id <=
                   CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING);
  }
}

namespace {
/// A launch's configuration, and the stream that it names.
struct Configuration {
  using Handle = const CUlaunchConfig *;
  static CUresult resolve(Handle Given, bool PerThread,
                          std::shared_ptr<Configuration> &To) {
    if (!Given || (Given->numAttrs && !Given->attrs))
      return CUDA_ERROR_INVALID_VALUE;
    To = std::make_shared<Configuration>(*Given);
    return Stream::resolve(Given->hStream, PerThread, To->In);
  }
  CUlaunchConfig Given;
  std::shared_ptr<Stream> In;
};
} // namespace

static CUresult launchWithAttributes(Configuration &Config, CUfunction F,
                                     void **Separate, void **Extra) {
  const CUlaunchConfig &C = Config.Given;
  SmallVector<CUevent> After;
  runtime::Launch Shape = {{C.gridDimX, C.gridDimY, C.gridDimZ},
                           {C.blockDimX, C.blockDimY, C.blockDimZ},
                           C.sharedMemBytes};
  for (const CUlaunchAttribute &Attribute : ArrayRef(C.attrs, C.numAttrs)) {
    if (CUresult R = readAttribute(Attribute, After))
      return R;
    applyAttribute(Shape, Attribute);
  }
  if (!all_of(After, Event::find))
    return CUDA_ERROR_INVALID_HANDLE;
  if (CUresult R = submit(F, Shape, *Config.In, Separate, Extra))
    return R;
  if (Node *New = lastCaptured(*Config.In))
    for (const CUlaunchAttribute &Attribute : ArrayRef(C.attrs, C.numAttrs))
      New->Attributes[Attribute.id] = Attribute.value;
  for (CUevent Handle : After)
    if (std::shared_ptr<Event> E = Event::find(Handle))
      if (CUresult R = E->record(*Config.In))
        return R;
  return CUDA_SUCCESS;
}
EXPORT(cuLaunchKernelEx, launchWithAttributes)

//===----------------------------------------------------------------------===//
// The attributes of a graph's launches
//===----------------------------------------------------------------------===//

static bool isLaunch(const Node &N) {
  return typeOf(N.Does) == KernelLaunch::Type;
}

static CUresult getAttribute(Node &N, CUlaunchAttributeID Id,
                             CUlaunchAttributeValue &Value) {
  return isLaunch(N) && isOfNodes(Id) ? give(Value, N.Attributes[Id])
                                      : CUDA_ERROR_INVALID_VALUE;
}
EXPORT(cuGraphKernelNodeGetAttribute, getAttribute)

static CUresult setAttribute(Node &N, CUlaunchAttributeID Id,
                             const CUlaunchAttributeValue &Value) {
  if (!isLaunch(N) || !isOfNodes(Id))
    return CUDA_ERROR_INVALID_VALUE;
  SmallVector<CUevent> NoEvents;
  if (CUresult R = readAttribute({.id = Id, .value = Value}, NoEvents))
    return R;
  if (CUresult R = std::get<KernelLaunch>(N.Does).apply({{Id, Value}}))
    return R;
  return give(N.Attributes[Id], Value);
}
EXPORT(cuGraphKernelNodeSetAttribute, setAttribute)

static CUresult copyAttributes(Node &To, Node &From) {
  if (!isLaunch(To) || !isLaunch(From))
    return CUDA_ERROR_INVALID_VALUE;
  LaunchAttributes All = From.Attributes;
  // An attribute that is absent is all zeros.
  for (CUlaunchAttributeID Id : make_first_range(To.Attributes))
    All.try_emplace(Id);
  if (CUresult R = std::get<KernelLaunch>(To.Does).apply(All))
    return R;
  return give(To.Attributes, All);
}
EXPORT(cuGraphKernelNodeCopyAttributes, copyAttributes)

//===----------------------------------------------------------------------===//
// The oldest way, which sets up a function with several calls
//===----------------------------------------------------------------------===//

static constexpr size_t MostArgumentBytes = 4096;

static CUresult setBlock(Function &F, int X, int Y, int Z) {
  if (std::min({X, Y, Z}) <= 0)
    return CUDA_ERROR_INVALID_VALUE;
  return give(F.NextShape.Block, {unsigned(X), unsigned(Y), unsigned(Z)});
}
EXPORT(cuFuncSetBlockShape, setBlock)

static CUresult setShared(Function &F, unsigned Bytes) {
  return give(F.NextShape.SharedBytes, Bytes);
}
EXPORT(cuFuncSetSharedSize, setShared)

static CUresult setSize(Function &F, unsigned Bytes) {
  if (Bytes > MostArgumentBytes)
    return CUDA_ERROR_INVALID_VALUE;
  F.NextArguments.resize(std::max<size_t>(F.NextArguments.size(), Bytes));
  return CUDA_SUCCESS;
}
EXPORT(cuParamSetSize, setSize)

static CUresult setBytes(Function &F, int Offset, void *From, unsigned Bytes) {
  if (!From || Offset < 0 || Bytes > MostArgumentBytes)
    return CUDA_ERROR_INVALID_VALUE;
  if (CUresult R = setSize(F, Offset + Bytes))
    return R;
  memcpy(&F.NextArguments[Offset], From, Bytes);
  return CUDA_SUCCESS;
}
EXPORT(cuParamSetv, setBytes)

template <typename T>
static CUresult setNumber(Function &F, int Offset, T Value) {
  return setBytes(F, Offset, &Value, sizeof(T));
}
EXPORT(cuParamSeti, setNumber<unsigned>)
EXPORT(cuParamSetf, setNumber<float>)

static CUresult launchGrid(Function &F, int Width, int Height, Stream &S) {
  runtime::Launch Shape = F.NextShape;
  Shape.Grid = {unsigned(Width), unsigned(Height)};
  std::string Packed = F.NextArguments;
  size_t Size = Packed.size();
  void *Extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, Packed.data(),
                   CU_LAUNCH_PARAM_BUFFER_SIZE, &Size, CU_LAUNCH_PARAM_END};
  return submit(F, Shape, S, nullptr, Extra);
}
EXPORT(cuLaunchGrid, launchGrid)
EXPORT(cuLaunchGridAsync, launchGrid)

static CUresult launchBlock(Function &F, Stream &S) {
  return launchGrid(F, 1, 1, S);
}
EXPORT(cuLaunch, launchBlock)
