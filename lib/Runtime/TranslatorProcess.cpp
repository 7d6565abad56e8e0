//===- TranslatorProcess.cpp - A running 'ptx2spv --serve' ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TranslatorProcess.h"
#include "ptx2spv/Driver/Wire.h"
#include "ptx2spv/Support/Channel.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

/// Starts \p Program with \p Socket as its standard input. Gives an errno.
static int spawnServer(std::string Program,
                       std::vector<std::string> Environment, int Socket) {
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
  std::vector<char *> Entries;
  for (std::string &Entry : Environment)
    Entries.push_back(Entry.data());
  Entries.push_back(nullptr);
  pid_t Child = 0;
  int Failure = posix_spawn(&Child, Program.c_str(), &Files, &Attributes, Words,
                            Entries.data());
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Files);
  // It leaves the serving to a fork, and ends at once.
  if (!Failure)
    sys::RetryAfterSignal(-1, waitpid, Child, nullptr, 0);
  return Failure;
}

static sys::fs::UniqueID idOf(int File) {
  sys::fs::file_status Status;
  return sys::fs::status(File, Status) ? sys::fs::UniqueID(0, 0)
                                       : Status.getUniqueID();
}

Error TranslatorProcess::start(const std::string &Program,
                               ArrayRef<std::string> Environment) {
  auto CannotStart = [&](const Twine &Why) {
    return createStringError("cannot start the translator '" + Program +
                             "': " + Why);
  };
  stop();
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends))
    return CannotStart(sys::StrError());
  int Failure = spawnServer(Program, Environment, Ends[1]);
  close(Ends[1]);
  if (Failure) {
    close(Ends[0]);
    return CannotStart(sys::StrError(Failure));
  }
  // In a program without standard output, what is printed must not go here.
  Socket = fcntl(Ends[0], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(Ends[0]);
  SocketId = idOf(Socket);
  Starter = getpid();
  if (receiveMessage(Socket) == std::vector{wire::Greeting.str()})
    return Error::success();
  stop();
  return CannotStart("it is not the ptx2spv of this release");
}

bool TranslatorProcess::hasSocket() const {
  return Socket >= 0 && idOf(Socket) == SocketId;
}

bool TranslatorProcess::isRunning() const {
  return hasSocket() && Starter == getpid();
}

void TranslatorProcess::stop() {
  // A child of the user's may have the socket too.
  if (isRunning())
    shutdown(Socket, SHUT_RDWR);
  if (hasSocket())
    close(Socket);
  Socket = -1;
}
