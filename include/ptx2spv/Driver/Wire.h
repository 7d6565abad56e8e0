//===- Wire.h - Translations between processes ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What one of our processes asks of another, and the answer. Both come from one
// build, so the bytes are no format that has to last. It is all in this header,
// since the runtime links nothing that needs LLVM's IR.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_DRIVER_WIRE_H
#define PTX2SPV_DRIVER_WIRE_H

#include "ptx2spv/Driver/ListKernels.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/EndianStream.h"

namespace ptx2spv::wire {

/// Changes whenever the bytes do, so that programs of two releases notice.
inline constexpr llvm::StringLiteral Greeting = "ptx2spv server 2";

/// In its message, the name and the text of each source follow it.
struct Request {
  enum class Kind {
    /// Translates the sources, and keeps nothing.
    Translate,
    /// Keeps the sources as a module, and lists its kernels and variables.
    Load,
    /// Translates the kernel or variable of a module that the options name.
    TranslateRoot,
    /// Has no answer.
    Unload,
  };

  Kind Asks = Kind::Translate;
  uint64_t Module = 0;
  TranslateOptions Options;
};

struct Writer {
  llvm::raw_ostream &OS;

  template <typename T> void number(T N) {
    llvm::support::endian::write(OS, uint64_t(N), llvm::endianness::little);
  }
  void real(double X) { number(llvm::bit_cast<uint64_t>(X)); }
  void text(llvm::StringRef Text) {
    number(Text.size());
    OS << Text;
  }
  void list(auto &Items, auto Transfer) {
    number(Items.size());
    llvm::for_each(Items, Transfer);
  }
  void optional(auto &Item, auto Transfer) {
    number(Item.has_value());
    if (Item)
      Transfer(*Item);
  }
};

struct Reader {
  llvm::DataExtractor Data;
  llvm::DataExtractor::Cursor At{0};

  template <typename T> void number(T &N) { N = T(Data.getU64(At)); }
  void real(double &X) { X = llvm::bit_cast<double>(Data.getU64(At)); }
  void text(std::string &Text) { Text = Data.getBytes(At, Data.getU64(At)); }
  void list(auto &Items, auto Transfer) {
    for (uint64_t Left = Data.getU64(At); Left && At; --Left)
      Transfer(Items.emplace_back());
  }
  void optional(auto &Item, auto Transfer) {
    if (Data.getU64(At))
      Transfer(Item.emplace());
  }
};

// Each transfer() writes or reads. Where it binds all members by name, a new
// member does not compile until it is sent too, and so is in the cache's keys.

void numbers(auto &Stream, auto &...Numbers) { (Stream.number(Numbers), ...); }

void transfer(auto &Stream, TargetEnv &Device) {
  auto &[SubGroups, Independent, F16, FloatAtomics, Rounded, CheapBarriers,
         Coherent] = static_cast<Features &>(Device);
  numbers(Stream, SubGroups, Independent, F16, FloatAtomics, Rounded,
          CheapBarriers, Coherent, Device.RunsOn, Device.BlockLimit,
          Device.WorkGroupLimit, Device.SoftDenormals, Device.SpareSharedBytes,
          Device.Ignored);
}

void transfer(auto &Stream, LoweringOptions &Options) {
  auto &[Optimize, ABI, Device, Parameters, FastMath, FlushToZero, FixedBlock,
         Cluster, SharedInBuffer, PrivateInBuffer, Resident, ForceResumable,
         Linkable, LineInfo, StackSize, HeapSize, RoundsAs, Textures, Check] =
      Options;
  numbers(Stream, Optimize, ABI, FastMath, FlushToZero, SharedInBuffer,
          PrivateInBuffer, Resident, ForceResumable, Linkable, LineInfo,
          StackSize, HeapSize);
  transfer(Stream, Device);
  auto &[Level, PointsToStarts, HasAddresses] = Check;
  numbers(Stream, Level, PointsToStarts, HasAddresses);
  Stream.list(Parameters, [&](ParameterOverride &P) {
    Stream.text(P.Kernel);
    numbers(Stream, P.Index, P.IsPointer);
  });
  Stream.list(Textures, [&](KnownTexture &T) {
    numbers(Stream, T.Parameter, T.Offset, T.Mode);
  });
  for (std::optional<Dim3> *Shape : {&FixedBlock, &Cluster})
    Stream.optional(*Shape, [&](Dim3 &D) { numbers(Stream, D.X, D.Y, D.Z); });
  Stream.optional(RoundsAs, [&](TensorCores &GPU) { Stream.number(GPU); });
}

void transfer(auto &Stream, Request &R) {
  TranslateOptions &Options = R.Options;
  numbers(Stream, R.Asks, R.Module, Options.Emit, Options.KeepGoing,
          Options.Validate, Options.InProcess, Options.Threads);
  Stream.list(Options.Kernels, [&](std::string &Name) { Stream.text(Name); });
  transfer(Stream, static_cast<LoweringOptions &>(Options));
}

void transfer(auto &Stream, KernelListing &T) {
  auto Text = [&](std::string &S) { Stream.text(S); };
  Stream.number(T.Succeeded);
  Stream.text(T.Output);
  Stream.text(T.Reflection);
  Stream.list(T.Diagnostics, [&](Diagnostic &D) {
    numbers(Stream, D.Level, D.Line, D.Column, D.SourceOffset);
    Stream.text(D.File);
    Stream.text(D.Message);
    Stream.text(D.SourceLine);
  });
  Stream.list(T.Times, [&](PhaseTime &Time) {
    Stream.text(Time.Phase);
    Stream.real(Time.Seconds);
  });
  Stream.list(T.Kernels, [&](KernelSummary &Kernel) {
    Stream.text(Kernel.Name);
    Stream.list(Kernel.Parameters, Text);
    Stream.text(Kernel.Refusal);
  });
  Stream.list(T.Variables, Text);
}

std::string encode(auto Message) {
  std::string Bytes;
  llvm::raw_string_ostream OS(Bytes);
  Writer Out{OS};
  transfer(Out, Message);
  return Bytes;
}

/// Nothing if \p Bytes are cut short.
template <typename T> std::optional<T> decode(llvm::StringRef Bytes) {
  T Message;
  Reader In{{Bytes, /*IsLittleEndian=*/true, /*AddressSize=*/0}};
  transfer(In, Message);
  if (llvm::errorToBool(In.At.takeError()))
    return std::nullopt;
  return Message;
}

} // namespace ptx2spv::wire

#endif // PTX2SPV_DRIVER_WIRE_H
