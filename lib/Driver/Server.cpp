//===- Server.cpp - Translating for another process -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The runtime shares its process with OpenCL drivers and with users' programs,
// which bring other versions of LLVM and of the Khronos translator. So it has
// `ptx2spv --serve` translate, which also keeps a crash from ending the user's
// program. A module stays parsed here until it is unloaded.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Driver/Server.h"
#include "Isolation.h"
#include "Translator.h"
#include "ptx2spv/Driver/Wire.h"
#include "ptx2spv/Support/Channel.h"
#include <map>

using namespace llvm;
using namespace ptx2spv;
using wire::Request;

namespace {

class LoadedModule {
public:
  /// \p Message is the one that brings the sources.
  explicit LoadedModule(std::vector<std::string> Message)
      : Message(std::move(Message)) {
    for (size_t At = 1; At + 1 < this->Message.size(); At += 2)
      Sources.emplace_back(this->Message[At + 1], this->Message[At]);
    Parsed.emplace(Sources, Options);
  }

  KernelListing run(Translator::Job Job, const TranslateOptions &Asked) {
    return isolate(Sources, Asked, [&](const TranslateOptions &Given) {
      Options = Given;
      return Parsed->run(Job);
    });
  }

  KernelListing load(const TranslateOptions &Asked) {
    KernelListing Outline = run(&Translator::outline, Asked);
    // IR has only been read in a child. What did no harm there does none here.
    Options = Asked;
    if (Outline.Succeeded)
      Parsed->run(&Translator::outline);
    return Outline;
  }

private:
  std::vector<std::string> Message;
  std::vector<MemoryBufferRef> Sources;
  TranslateOptions Options;
  std::optional<Translator> Parsed;
};

} // namespace

void ptx2spv::serve(int Socket) {
  std::map<uint64_t, LoadedModule> Modules;
  auto Answer = [&](KernelListing Result) {
    Result.Times.clear();
    sendMessage(Socket, {wire::encode(std::move(Result))});
  };
  sendMessage(Socket, {wire::Greeting});
  while (std::optional<std::vector<std::string>> Message =
             receiveMessage(Socket)) {
    Request R = wire::decode<Request>(Message->front()).value();
    switch (R.Asks) {
    case Request::Kind::Translate:
      Answer(LoadedModule(std::move(*Message))
                 .run(&Translator::translate, R.Options));
      break;
    case Request::Kind::Load:
      Answer(Modules.try_emplace(R.Module, std::move(*Message))
                 .first->second.load(R.Options));
      break;
    case Request::Kind::TranslateRoot:
      Answer(Modules.at(R.Module).run(&Translator::translateRoots, R.Options));
      break;
    case Request::Kind::Unload:
      Modules.erase(R.Module);
      break;
    }
  }
}
