//===- TranslatorClient.cpp - The translator, in its own process ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TranslatorClient.h"
#include "ptx2spv/Driver/Wire.h"
#include "ptx2spv/Support/Channel.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"
#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;
using wire::Request;

/// Starts \p Program with \p Socket as its standard input. Gives an errno.
static int spawnServer(std::string Program, int Socket, pid_t &Process) {
  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  posix_spawn_file_actions_adddup2(&Files, Socket, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&Files, STDOUT_FILENO, "/dev/null", O_WRONLY,
                                   0);
  posix_spawn_file_actions_addclosefrom_np(&Files, STDERR_FILENO + 1);
  // A program that survives Ctrl-C still needs its translator.
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETSID);
  std::string Flag = "--serve";
  char *Words[] = {Program.data(), Flag.data(), nullptr};
  int Failure = posix_spawn(&Process, Program.c_str(), &Files, &Attributes,
                            Words, environ);
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Files);
  return Failure;
}

Error TranslatorClient::start() {
  auto CannotStart = [&](const Twine &Why) {
    return createStringError("cannot start the translator '" + Program +
                             "': " + Why);
  };
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends))
    return CannotStart(sys::StrError());
  int Failure = spawnServer(Program, Ends[1], Process);
  close(Ends[1]);
  if (Failure) {
    close(Ends[0]);
    return CannotStart(sys::StrError(Failure));
  }
  // In a program without standard output, what is printed must not go here.
  Socket = fcntl(Ends[0], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(Ends[0]);
  if (receiveMessage(Socket) == std::vector{wire::Greeting.str()})
    return Error::success();
  stop();
  return CannotStart("it is not the ptx2spv of this release");
}

/// Gives the signal that had ended the process, if one had.
std::string TranslatorClient::stop() {
  if (Socket < 0)
    return "";
  // A child of the user's may have the socket too.
  shutdown(Socket, SHUT_RDWR);
  close(std::exchange(Socket, -1));
  Loaded.clear();
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Process, &Status, 0);
  return WIFSIGNALED(Status) ? strsignal(WTERMSIG(Status)) : "";
}

Expected<KernelListing> TranslatorClient::ask(const Module &M, Request R) {
  if (Socket < 0)
    if (Error E = start())
      return E;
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

  if (sendMessage(Socket, Message))
    if (auto Answer = receiveMessage(Socket))
      if (auto Result = wire::decode<KernelListing>(Answer->front()))
        return std::move(*Result);
  std::string Signal = stop();
  return createStringError("the translator crashed" +
                           (Signal.empty() ? "" : ": " + Signal));
}

KernelListing TranslatorClient::cached(const Module &M, Request R) {
  std::string Key = digest({M.Digest, wire::encode(R)});
  if (std::optional<std::string> Entry = Cache.get(Key))
    if (auto Result = wire::decode<KernelListing>(*Entry))
      return std::move(*Result);

  std::unique_lock Lock(Mutex);
  // It may have been killed while it was idle, which is no fault of this input.
  char Byte = 0;
  if (Socket >= 0 && recv(Socket, &Byte, 1, MSG_PEEK | MSG_DONTWAIT) == 0)
    stop();
  Expected<KernelListing> Result = ask(M, std::move(R));
  Lock.unlock();
  if (!Result)
    return {{.Diagnostics = {{.File = M.Texts.empty() ? "" : M.Texts.front(),
                              .Message = toString(Result.takeError())}}}};
  if (Result->Succeeded && Cache.isOn())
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
  std::call_once(Identified, [&] {
    if (auto File = MemoryBuffer::getFile(Program))
      Identity = digest({wire::Greeting, (*File)->getBuffer()});
  });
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

void TranslatorClient::forget(const Module &M) {
  std::scoped_lock Lock(Mutex);
  if (Loaded.erase(M.Id))
    sendMessage(Socket, {wire::encode(Request{Request::Kind::Unload, M.Id})});
}
