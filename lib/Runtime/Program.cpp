//===- Program.cpp - A loaded module and its kernels ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ProgramState.h"
#include "ptx2spv/DeviceLib/Heap.h"
#include "ptx2spv/Support/LinkageName.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

/// Gives the errors of \p Result, or else passes on its warnings.
static Error report(const Context &Owner, Translation &Result) {
  erase_if(Result.Diagnostics,
           [](const Diagnostic &D) { return D.Level == Severity::Remark; });
  if (!Result.Succeeded)
    return make_error<RuntimeError>(std::move(Result.Diagnostics));
  for_each(Result.Diagnostics, Owner->Options.Warn);
  return Error::success();
}

static Expected<std::shared_ptr<Executable>>
makeExecutable(const Context &Owner, std::string Code, StringRef JSON,
               std::optional<std::string> SourceFlags = std::nullopt) {
  Expected<Reflection> Info = Reflection::parse(JSON);
  if (!Info)
    return fail(ErrorCode::InvalidValue, toString(Info.takeError()));
  auto Result = std::make_shared<Executable>(
      Owner.state(), std::move(Code), std::move(*Info), std::move(SourceFlags));
  if (Error E = Result->checkDevice())
    return E;
  return Result;
}

ProgramState::~ProgramState() {
  Owner->Translator.forget(Source);
  for (Address Start : Allowed)
    Owner.forbid(Start);
}

Error ProgramState::open() {
  if (Whole) {
    for (const KernelInfo &Kernel : Whole->Info.Kernels)
      KernelNames.push_back(Kernel.Name);
    for (const VariableInfo &Variable : Whole->Info.Variables)
      VariableNames.push_back(Variable.Name);
    if (Whole->Info.Context)
      if (Error E = initialize(*Whole->Info.Context))
        return E;
  } else {
    KernelListing Outline = Owner->Translator.outline(Source);
    if (Error E = report(Owner, Outline))
      return E;
    for (KernelSummary &Kernel : Outline.Kernels)
      KernelNames.push_back(std::move(Kernel.Name));
    VariableNames = std::move(Outline.Variables);
  }
  for (auto [Index, Name] : enumerate(KernelNames))
    KernelIndices[linkageName(Name)] = Index;
  for (auto [Index, Name] : enumerate(VariableNames))
    VariableIndices[linkageName(Name)] = Index;
  return Error::success();
}

/// The context is made before all variables are known, so the text has to tell.
Access ProgramState::storageAccess() const {
  auto Declares = [](StringRef Text) { return Text.contains(".managed"); };
  return Owner->sharesBuffers() && any_of(Source.Texts, Declares)
             ? Access::HostToo
             : Access::Device;
}

/// The checker keeps them from the status and from the heap's map.
void ProgramState::allowKernelsInto(const ContextInfo &Image) {
  auto Allow = [&](uint64_t Offset, uint64_t Size, Ledger::Entry::Kind Is) {
    if (Size)
      Owner->Allowed.add({Allowed.emplace_back(context() + Offset), Size, Is});
  };
  uint64_t End =
      std::max(Image.HeapMap.value_or(Image.Size), ContextInfo::FirstVariable);
  Allow(ContextInfo::FirstVariable, End - ContextInfo::FirstVariable,
        Ledger::Entry::Kind::Variables);
  if (Image.Heap)
    Allow(*Image.Heap,
          alignDown(options().HeapSize, device::HeapGranule) *
              device::CheckedHeapSpread,
          Ledger::Entry::Kind::Heap);
}

/// Kernels may be running. But none has reached what is written here, or its
/// own translation would have had it written.
Error ProgramState::initialize(const ContextInfo &Image) {
  std::scoped_lock Lock(Mutex);
  if (!Owner->hasAddresses() && Image.Alignment > bufferAlignment(Owner->Id))
    return Owner->lacksAddresses("a variable is aligned to " +
                                 Twine(Image.Alignment) + " bytes");
  if (!Storage.address()) {
    Expected<Buffer> Padded = Owner.allocateHidden(
        SaturatingAdd(Image.Size, Image.Alignment - 1), storageAccess());
    if (!Padded)
      return Padded.takeError();
    if (Error E = Owner->clear(Padded->address(), Padded->size()))
      return E;
    // A queue may have the last handle, and must not wait for other queues.
    Padded->freeLate();
    Storage = Padded->slice(
        offsetToAlignment(Padded->address(), Align(Image.Alignment)),
        Image.Size);
    allowKernelsInto(Image);
  }
  // Each copy waits for the device, so neighbours are joined.
  std::vector<std::pair<uint64_t, std::string>> Runs;
  auto Add = [&](uint64_t Offset, StringRef Bytes) {
    if (Runs.empty() || Runs.back().first + Runs.back().second.size() != Offset)
      Runs.emplace_back(Offset, "");
    Runs.back().second += Bytes;
  };
  for (const ContextData &Data : Image.Data)
    if (!WrittenData.contains(Data.Offset))
      Add(Data.Offset, toStringRef(Data.Bytes));
  for (const ContextAddress &Slot : Image.Addresses)
    if (!WrittenAddresses.contains(Slot.Offset))
      Add(Slot.Offset, KernelArg(context() + Slot.Target)
                           .bytes()
                           .substr(Slot.FirstByte, Slot.size()));
  for (const auto &[Offset, Bytes] : Runs)
    if (Error E = Owner->write(context() + Offset, Bytes))
      return E;
  for (const ContextData &Data : Image.Data)
    WrittenData.insert(Data.Offset);
  for (const ContextAddress &Slot : Image.Addresses)
    WrittenAddresses.insert(Slot.Offset);
  return Error::success();
}

Expected<std::shared_ptr<Executable>>
ProgramState::codeOf(StringRef Root, const TranslateOptions &Options) {
  if (Whole)
    return Whole;
  KernelListing Result = Owner->Translator.translate(Source, Root, Options);
  if (Error E = report(Owner, Result))
    return E;
  auto Code =
      makeExecutable(Owner, std::move(Result.Output), Result.Reflection);
  if (Code)
    if (Error E = initialize((*Code)->Info.Context.value()))
      return E;
  return Code;
}

static std::string listNames(ArrayRef<std::string> Names) {
  return Names.empty() ? " none" : ":\n  " + join(Names, "\n  ");
}

static Expected<size_t> indexOf(StringRef Name, StringRef What,
                                const StringMap<size_t> &Indices,
                                ArrayRef<std::string> Names) {
  if (auto Found = Indices.find(linkageName(Name)); Found != Indices.end())
    return Found->second;
  return fail(ErrorCode::NotFound, "no " + What + " is named '" + Name +
                                       "'; the module has" + listNames(Names));
}

Expected<KernelState &> ProgramState::kernel(StringRef Name) {
  if (Name.empty() && KernelNames.size() != 1)
    return fail(ErrorCode::NotFound, "name the kernel to run; the module has" +
                                         listNames(KernelNames));
  Expected<size_t> Index =
      Name.empty() ? 0 : indexOf(Name, "kernel", KernelIndices, KernelNames);
  if (!Index)
    return Index.takeError();
  std::scoped_lock Lock(Mutex);
  return Kernels.try_emplace(*Index, *this, KernelNames[*Index]).first->second;
}

Expected<Buffer> ProgramState::variable(StringRef Name) {
  Expected<size_t> Index =
      indexOf(Name, "variable", VariableIndices, VariableNames);
  if (!Index)
    return Index.takeError();
  if (isPlain())
    return fail(ErrorCode::Unsupported,
                "with the plain ABI, a variable has no address on the host");
  if (std::scoped_lock Lock(Mutex); Variables.contains(*Index))
    return Variables[*Index];

  auto Code = codeOf(VariableNames[*Index], options());
  if (!Code)
    return Code.takeError();
  const VariableInfo *Info = (*Code)->Info.variable(VariableNames[*Index]);
  if (!Info)
    return fail(ErrorCode::Unsupported, "a host cannot reach '" + Name + "'");
  std::scoped_lock Lock(Mutex);
  if (Info->IsManaged)
    Managed.insert(Name);
  return Variables[*Index] = Storage.slice(Info->Offset.value(), Info->Size);
}

bool ProgramState::isManaged(StringRef Name) {
  std::scoped_lock Lock(Mutex);
  return Managed.contains(Name);
}

Error ProgramState::copyPlainVariable(StringRef Name, const Buffer &Bytes,
                                      bool Write) {
  if (Bytes.size() == 0)
    return Error::success();
  if (!isUInt<32>(Bytes.size()))
    return fail(ErrorCode::Unsupported, "'" + Name + "' is too large to copy");
  std::scoped_lock Lock(Mutex);
  if (!VariableKernel) {
    VariableKernelInfo = {
        .Name = Whole->Info.VariableKernel,
        .Parameters = {{}, {}, {.Kind = ParameterKind::Pointer}, {}}};
    VariableKernel.emplace(Whole, VariableKernelInfo);
  }
  if (Error E = VariableKernel->build())
    return E;
  uint32_t Index = Whole->Info.variable(Name)->Index;
  cl_command_queue Errands = Owner->Errands.get();
  // PoCL compiles a kernel again for each block size, so there is only one.
  if (Error E = VariableKernel->enqueue(
          Errands, {.Grid = {uint32_t(Bytes.size())}},
          {Index, uint64_t(0), Bytes, uint32_t(Write)}, {}, nullptr))
    return E;
  return check(clFinish(Errands), "copying '" + Name + "'");
}

Expected<uint64_t> ProgramState::variableSize(StringRef Name) {
  if (Whole && Whole->Info.variable(Name))
    return Whole->Info.variable(Name)->Size;
  Expected<Buffer> Found = variable(Name);
  if (!Found)
    return Found.takeError();
  return Found->size();
}

Error ProgramState::writeVariable(StringRef Name, StringRef Bytes) {
  Expected<uint64_t> Size = variableSize(Name);
  if (!Size)
    return Size.takeError();
  if (Bytes.size() > *Size)
    return fail(ErrorCode::InvalidValue,
                Twine(Bytes.size()) + " bytes do not fit in '" + Name + "'");
  Expected<Buffer> Target = isPlain() ? Owner.upload(Bytes) : variable(Name);
  if (!Target)
    return Target.takeError();
  return isPlain() ? copyPlainVariable(Name, *Target, /*Write=*/true)
                   : Target->write(Bytes);
}

Expected<Status> ProgramState::takeStatus(bool HasFindings) {
  // It is the first word of a context.
  Expected<Buffer> Word = isPlain() ? Owner.zeros(sizeof(Status))
                                    : Storage.slice(0, sizeof(Status));
  if (!Word)
    return Word.takeError();
  if (isPlain())
    if (Error E = copyPlainVariable(StatusVariable, *Word, /*Write=*/false))
      return E;
  Status Result = Status::Ok;
  if (Error E = Owner->read(&Result, Word->address(), sizeof(Result)))
    return E;
  if (Result == Status::Ok ||
      (Result == Status::IllegalAddress && !HasFindings))
    return Status::Ok;
  if (Error E = Owner->clear(Word->address(), sizeof(Status)))
    return E;
  if (isPlain())
    if (Error E = copyPlainVariable(StatusVariable, *Word, /*Write=*/true))
      return E;
  return Result;
}

Expected<Status> ProgramState::failureSince(uint64_t Count, bool HasFindings) {
  std::scoped_lock Lock(TakingStatus);
  Expected<Status> Now = takeStatus(HasFindings);
  if (!Now)
    return Now;
  if (*Now == Status::IllegalAddress)
    return Now;
  if (*Now != Status::Ok) {
    LastFailure = *Now;
    ++Failures;
  }
  return Failures == Count ? Status::Ok : LastFailure;
}

Expected<Program> Program::open(std::shared_ptr<ProgramState> State) {
  if (Error E = State->open())
    return E;
  Program Result;
  Result.State = std::move(State);
  return Result;
}

Expected<Program> Program::load(const Context &Owner,
                                ArrayRef<MemoryBufferRef> Sources,
                                const TranslateOptions &Options) {
  if (Options.ABI == KernelABI::Context)
    return open(std::make_shared<ProgramState>(
        Owner, Owner->Translator.describe(Sources, Options)));
  // Plain kernels share their variables only if they are built together.
  Translation Result = Owner.translate(Sources, Options);
  if (Error E = report(Owner, Result))
    return E;
  return loadSPIRV(Owner, Result.Output, Result.Reflection);
}

Expected<Program> Program::loadSPIRV(const Context &Owner, StringRef SPIRV,
                                     StringRef ReflectionJSON) {
  auto Code = makeExecutable(Owner, SPIRV.str(), ReflectionJSON);
  if (!Code)
    return Code.takeError();
  return open(std::make_shared<ProgramState>(Owner, std::move(*Code)));
}

Expected<Program> Program::loadOpenCL(const Context &Owner, StringRef Source,
                                      StringRef Flags,
                                      StringRef ReflectionJSON) {
  auto Code = makeExecutable(Owner, Source.str(), ReflectionJSON, Flags.str());
  if (!Code)
    return Code.takeError();
  return open(std::make_shared<ProgramState>(Owner, std::move(*Code)));
}

ArrayRef<std::string> Program::kernelNames() const {
  return State->KernelNames;
}

ArrayRef<std::string> Program::variableNames() const {
  return State->VariableNames;
}

Expected<Kernel> Program::kernel(StringRef Name) const {
  Expected<KernelState &> Found = State->kernel(Name);
  if (!Found)
    return Found.takeError();
  Kernel Result;
  Result.State = {State, &*Found};
  return Result;
}

Expected<Buffer> Program::variable(StringRef Name) const {
  return State->variable(Name);
}

bool Program::isManaged(StringRef Name) const { return State->isManaged(Name); }

Expected<uint64_t> Program::variableSize(StringRef Name) const {
  return State->variableSize(Name);
}

Error Program::writeVariable(StringRef Name, StringRef Bytes) const {
  return State->writeVariable(Name, Bytes);
}
