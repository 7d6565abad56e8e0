//===- CheckedLaunches.cpp - The checker's part of a queue ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CheckedLaunches.h"
#include "ContextState.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

static SmallVector<Address> pointersAmong(const KernelInfo &Kernel,
                                          ArrayRef<KernelArg> Arguments) {
  SmallVector<Address> Pointers;
  for (auto [Parameter, Given] : zip_equal(Kernel.Parameters, Arguments))
    if (Parameter.isPointer())
      Pointers.push_back(numberIn(Given.bytes()));
  return Pointers;
}

/// A kernel has to look up each address in the heap, whose blocks it may free.
static std::optional<Ledger::Entry> findLive(const ContextState &Owner,
                                             Address At) {
  std::optional<Ledger::Entry> Found = Owner.Allowed.nearest(At);
  return Found && Found->holds(At, 0) && !Found->isFreed() &&
                 Found->Is != Ledger::Entry::Kind::Heap
             ? Found
             : std::nullopt;
}

bool runtime::pointsToStarts(const ContextState &Owner,
                             const KernelInfo &Kernel,
                             ArrayRef<KernelArg> Arguments) {
  return all_of(pointersAmong(Kernel, Arguments), [&](Address At) {
    std::optional<Ledger::Entry> Found = findLive(Owner, At);
    // Registered memory of the host's may start anywhere.
    return !At || (Found && Found->Start == At &&
                   At % CheckOptions::StartAlignment == 0);
  });
}

/// Each launch keeps the table that it was queued with.
Error CheckedLaunches::updateTable(const Context &Owner) {
  uint64_t Version = TableVersion;
  std::optional<std::vector<device::Range>> Live =
      Owner->Allowed.changedSince(Version);
  if (!Live)
    return Error::success();
  device::RangeTable Header = {Live->size()};
  std::string Bytes(reinterpret_cast<char *>(&Header), sizeof(Header));
  Bytes.append(reinterpret_cast<char *>(Live->data()),
               Live->size() * sizeof(device::Range));
  Expected<Buffer> New = Owner.allocateHidden(Bytes.size());
  if (!New)
    return New.takeError();
  New->freeLate();
  if (Error E = New->write(Bytes))
    return E;
  Table = std::move(*New);
  TableVersion = Version;
  return Error::success();
}

Error CheckedLaunches::add(const Context &Owner,
                           std::shared_ptr<KernelState> Kernel,
                           const Variant &V, const Launch &Shape,
                           ArrayRef<KernelArg> Arguments,
                           LaunchExtras &Extras) {
  if (V.takes(HiddenArgument::Ranges))
    if (Error E = updateTable(Owner))
      return E;
  Extras.Ranges = Table.address();
  for (Address At : pointersAmong(V.Info, Arguments)) {
    std::optional<Ledger::Entry> Found = findLive(Owner.state(), At);
    Extras.Extents.push_back(Found ? Found->Start + Found->Size - At : 0);
  }
  if (V.takes(HiddenArgument::Output))
    Pending.push_back(
        {{Extras.GridId, &V.Info, Shape, Arguments.vec()}, std::move(Kernel)});
  return Error::success();
}

Status CheckedLaunches::report(ContextState &Owner, ArrayRef<Finding> Found,
                               bool AreAll) const {
  for (const Noted &N : Pending)
    if (N.Launch.Id == Found.front().Launch) {
      Explanation Result = explain(Owner, N.Launch, Found, AreAll);
      Owner.Options.Report(Result.Text);
      return Result.Failure;
    }
  return Status::IllegalAddress;
}
