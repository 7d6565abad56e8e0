//===- TranslatorClient.cpp - The translator, in its own process ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TranslatorClient.h"
#include "ptx2spv/Driver/Wire.h"
#include "ptx2spv/Support/Channel.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;
using wire::Request;

std::string TranslatorClient::identify() const {
  auto File = MemoryBuffer::getFile(Program);
  return File ? digest({wire::Greeting, (*File)->getBuffer()}) : "";
}

Error TranslatorClient::start() {
  Loaded.clear();
  if (Error E = Server.start(Program, Environment))
    return E;
  // Its kernels might not fit those that the cache has given.
  if (Identity.empty() || identify() == Identity)
    return Error::success();
  Server.stop();
  return createStringError("the translator '" + Program +
                           "' was replaced while this program ran");
}

Expected<KernelListing> TranslatorClient::ask(const Module &M, Request R) {
  if (!Server.isRunning())
    if (Error E = start())
      return E;
  unloadForgotten();
  bool BringsSources = R.Asks != Request::Kind::TranslateRoot;
  if (!BringsSources && !Loaded.contains(M.Id))
    if (Expected<KernelListing> Outline =
            ask(M, {.Asks = Request::Kind::Load, .Options = M.Options});
        !Outline || !Outline->Succeeded)
      return Outline;

  R.Module = M.Id;
  std::string Asked = wire::encode(R);
  SmallVector<StringRef> Message = {Asked};
  if (BringsSources)
    append_range(Message, M.Texts);
  Parses += BringsSources;
  if (R.Asks == Request::Kind::Load)
    Loaded.insert(M.Id);
  else
    ++Translations;

  if (sendMessage(Server.socket(), Message))
    if (auto Answer = receiveMessage(Server.socket()))
      if (auto Result = wire::decode<KernelListing>(Answer->front()))
        return std::move(*Result);
  Server.stop();
  return createStringError("the translator crashed");
}

KernelListing TranslatorClient::cached(const Module &M, Request R) {
  std::string Key = digest({M.Digest, wire::encode(R)});
  bool IsCached = !Identity.empty();
  if (auto Entry = IsCached ? Cache.get(Key) : std::nullopt)
    if (auto Result = wire::decode<KernelListing>(*Entry))
      return std::move(*Result);

  std::unique_lock Lock(Mutex);
  bool WasRunning = Server.isRunning();
  Expected<KernelListing> Result = ask(M, R);
  // It may have been killed while it was idle, which is no fault of this input.
  if (!Result && WasRunning) {
    consumeError(Result.takeError());
    Result = ask(M, R);
  }
  Lock.unlock();
  if (!Result)
    return {{.Diagnostics = {{.File = M.Texts.empty() ? "" : M.Texts.front(),
                              .Message = toString(Result.takeError())}}}};
  if (Result->Succeeded && IsCached)
    Cache.put(Key, wire::encode(*Result));
  return std::move(*Result);
}

TranslatorClient::Module
TranslatorClient::describe(ArrayRef<MemoryBufferRef> Sources,
                           const TranslateOptions &Options) {
  Module M = {.Options = Options, .Id = ++LastId};
  for (MemoryBufferRef Source : Sources) {
    M.Texts.emplace_back(Source.getBufferIdentifier());
    M.Texts.emplace_back(Source.getBuffer());
  }
  if (!Cache.isOn())
    return M;
  std::call_once(Identified, [&] { Identity = identify(); });
  SmallVector<StringRef> Parts = {Identity};
  append_range(Parts, M.Texts);
  M.Digest = digest(Parts);
  return M;
}

KernelListing TranslatorClient::translate(const Module &M) {
  return cached(M, {.Asks = Request::Kind::Translate, .Options = M.Options});
}

KernelListing TranslatorClient::outline(const Module &M) {
  return cached(M, {.Asks = Request::Kind::Load, .Options = M.Options});
}

KernelListing TranslatorClient::translate(const Module &M, StringRef Root,
                                          TranslateOptions Options) {
  Options.Kernels = {Root.str()};
  return cached(
      M, {.Asks = Request::Kind::TranslateRoot, .Options = std::move(Options)});
}

void TranslatorClient::unloadForgotten() {
  std::scoped_lock Lock(Forgetting);
  for (uint64_t Id : std::exchange(Forgotten, {}))
    if (Loaded.erase(Id) && Server.isRunning())
      sendMessage(Server.socket(),
                  {wire::encode(Request{Request::Kind::Unload, Id})});
}

void TranslatorClient::forget(const Module &M) {
  {
    std::scoped_lock Lock(Forgetting);
    Forgotten.push_back(M.Id);
  }
  if (std::unique_lock Lock(Mutex, std::try_to_lock); Lock)
    unloadForgotten();
}
