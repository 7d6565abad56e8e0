//===- Request.cpp - nvcc's options in Clang's terms ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// nvcc's grammar does not fit llvm::cl: libraries and files keep their order,
// and what is not nvcc's goes on to Clang.
//
//===----------------------------------------------------------------------===//

#include "Request.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace ptx2spv::cc;

/// What the driver library reports, and the newest target that Clang knows.
static constexpr unsigned DefaultSM = 89, NewestSM = 90;

static void warn(const Twine &Message) {
  WithColor::warning(errs(), "ptx-cc") << Message << '\n';
}

static void append(Arguments &To, std::initializer_list<StringRef> Words) {
  for (StringRef Word : Words)
    To.push_back(Word.str());
}

/// As for nvcc, a comma parts items unless it is quoted or follows a backslash.
static Arguments splitAtCommas(StringRef Text) {
  Arguments Items(1);
  bool IsQuoted = false;
  while (!Text.empty()) {
    bool IsEscaped = Text.starts_with("\\,");
    char Next = Text[IsEscaped];
    Text = Text.drop_front(1 + IsEscaped);
    IsQuoted ^= Next == '"';
    if (Next == ',' && !IsEscaped && !IsQuoted)
      Items.emplace_back();
    else
      Items.back() += Next;
  }
  erase(Items, "");
  return Items;
}

static bool isToolkitFolder(StringRef Folder) {
  return sys::fs::exists(Folder + "/crt/host_config.h");
}

static std::optional<Language> languageOf(StringRef Name) {
  return StringSwitch<std::optional<Language>>(Name)
      .Cases("cu", "cuda", Language::CUDA)
      .Case("c", Language::C)
      .Cases("cc", "cpp", "cxx", "c++", "C", Language::CXX)
      .Default(std::nullopt);
}

namespace {
class Parser {
public:
  explicit Parser(ArrayRef<const char *> Words) : Rest(Words) {}
  Expected<Request> parse();

private:
  using Names = std::initializer_list<StringRef>;

  /// Each of these says whether the current word is such an option.
  bool flag(Names Spellings) const { return is_contained(Spellings, Word); }
  bool valued(Names Spellings);
  bool goalOption();
  bool preprocessorOption();
  bool codeOption();
  bool linkOption();
  bool ignoredOption();

  bool valueIsTrue();
  Arguments valueAsList() const;
  void passEachItem(Arguments &To, StringRef Option) const;
  void addTarget(StringRef Name);
  void chooseTarget();
  void addFile();
  void fail(const Twine &Message) {
    if (Problem.empty())
      Problem = Message.str();
  }

  ArrayRef<const char *> Rest;
  StringRef Word, Value;
  Request R;
  SmallVector<unsigned> SMs;
  std::optional<Language> Forced;
  std::string Problem;
};
} // namespace

/// The value is the next word, or follows `=`, or follows a name of one letter.
bool Parser::valued(Names Spellings) {
  if (flag(Spellings)) {
    Value = "";
    if (Rest.empty()) {
      fail("'" + Word + "' needs a value");
      return true;
    }
    Value = Rest.front();
    Rest = Rest.drop_front();
    return true;
  }
  return any_of(Spellings, [&](StringRef Name) {
    Value = Word;
    return Value.consume_front(Name) &&
           (Value.consume_front("=") || Name.size() == 2);
  });
}

bool Parser::valueIsTrue() {
  if (Value != "true" && Value != "false")
    fail("'" + Word.split('=').first + "' takes true or false, not '" + Value +
         "'");
  return Value == "true";
}

Arguments Parser::valueAsList() const {
  SmallVector<StringRef> Words;
  SplitString(Value, Words, " \"");
  Arguments Items;
  for (StringRef Item : Words)
    if ((Item.starts_with("-Wl,") || Item.starts_with("-fsanitize=")) &&
        !Item.contains("\\,"))
      append(Items, {Item});
    else
      append_range(Items, splitAtCommas(Item));
  return Items;
}

void Parser::passEachItem(Arguments &To, StringRef Option) const {
  for (StringRef Item : splitAtCommas(Value))
    append(To, {Option, Item});
}

void Parser::addTarget(StringRef Name) {
  StringRef Number = Name;
  unsigned SM = DefaultSM;
  if (!is_contained({"native", "all", "all-major"}, Name) &&
      (!(Number.consume_front("sm_") || Number.consume_front("compute_")) ||
       Number.rtrim("af").getAsInteger(10, SM)))
    fail("'" + Name + "' is not a target such as sm_80");
  SMs.push_back(SM);
}

/// Only one version of the code can run, so only that one is compiled.
void Parser::chooseTarget() {
  sort(SMs);
  auto *Newer = upper_bound(SMs, DefaultSM);
  unsigned SM = SMs.empty()            ? DefaultSM
                : Newer == SMs.begin() ? *Newer
                                       : Newer[-1];
  if (SM > NewestSM)
    warn("Clang does not know sm_" + Twine(SM) + "; compiling for sm_" +
         Twine(NewestSM));
  R.Target = "sm_" + utostr(std::min(SM, NewestSM));
}

void Parser::addFile() {
  if (!sys::fs::exists(Word))
    fail("cannot find '" + Word + "'");
  StringRef Extension = sys::path::extension(Word).substr(1);
  bool IsBuilt = is_contained({"o", "a", "so"}, Extension);
  if (auto Lang = Forced && !IsBuilt ? Forced : languageOf(Extension))
    R.Sources.push_back({Word.str(), *Lang, R.Link.size()});
  append(R.Link, {Word});
}

bool Parser::goalOption() {
  if (flag({"-h", "--help"})) {
    R.Goal = Product::Help;
  } else if (flag({"-V", "--version"})) {
    R.Goal = Product::Version;
  } else if (flag({"-E", "-M", "-MM"})) {
    R.Goal = Product::Text;
    append(R.Host, {Word});
  } else if (flag({"-ptx", "--ptx"})) {
    R.Goal = Product::PTX;
  } else if (flag({"-fatbin", "--fatbin"})) {
    R.Goal = Product::Fatbin;
  } else if (flag({"-c", "--compile", "-dc", "--device-c"})) {
    R.Goal = std::min(R.Goal, Product::Object);
    if (flag({"-dc", "--device-c"}))
      append(R.CUDA, {"-fgpu-rdc", "-D__CUDACC_RDC__"});
  } else if (flag({"-dlink", "--device-link"})) {
    R.Goal = Product::DeviceLink;
  } else if (flag({"-cubin", "--cubin", "-ltoir", "--ltoir", "-optix-ir"})) {
    fail("'" + Word + "' needs NVIDIA's compiler; use -ptx or -fatbin");
  } else if (flag({"-lib", "--lib"})) {
    fail("'" + Word + "' is not supported; use -c, and then ar");
  } else if (flag({"-S", "-fsyntax-only"})) {
    fail("'" + Word + "' is not supported; use -ptx or -c");
  } else if (is_contained({"-odir", "-optf", "-opt-info", "-ewp", "-dryrun"},
                          Word.split('=').first)) {
    // These would pass for -o, -e or -d with a value.
    fail("'" + Word.split('=').first + "' is not supported");
  } else if (flag({"-run", "--run"})) {
    R.Run = true;
  } else if (valued({"-run-args", "--run-args"})) {
    for (StringRef Argument : valueAsList())
      append(R.RunArguments, {Argument});
  } else if (flag({"-v", "--verbose"})) {
    R.Verbose = true;
  } else if (valued({"--clang"})) {
    R.Clang = Value;
  } else if (valued({"-o", "--output-file"})) {
    R.Output = Value;
  } else if (valued({"-x", "--x"})) {
    Forced = languageOf(Value);
    if (!Forced && Value != "none")
      fail("'-x' takes cu, c or c++, not '" + Value + "'");
  } else {
    return false;
  }
  return true;
}

bool Parser::preprocessorOption() {
  bool IsSystem = valued({"-isystem", "--system-include"});
  if (IsSystem || valued({"-I", "--include-path"})) {
    for (StringRef Folder : splitAtCommas(Value))
      if (isToolkitFolder(Folder))
        warn("ignoring the CUDA toolkit's headers in '" + Folder + "'");
      else
        append(R.Common, {IsSystem ? "-isystem" : "-I", Folder});
  } else if (valued({"-D", "--define-macro"})) {
    passEachItem(R.Common, "-D");
  } else if (valued({"-U", "--undefine-macro"})) {
    passEachItem(R.Common, "-U");
  } else if (valued({"-include", "--pre-include"})) {
    passEachItem(R.Common, "-include");
  } else if (flag({"-iquote", "-idirafter", "-Xclang", "-mllvm"})) {
    valued({Word});
    append(R.Common, {Word, Value});
  } else if (flag({"-MD", "-MMD", "-MP"})) {
    append(R.Host, {Word});
  } else if (valued({"-MF", "-MT", "-MQ"})) {
    append(R.Host, {Word.take_front(3), Value});
  } else {
    return false;
  }
  return true;
}

bool Parser::codeOption() {
  if (valued({"-arch", "--gpu-architecture", "--offload-arch"})) {
    addTarget(Value);
  } else if (valued({"-gencode", "--generate-code"})) {
    addTarget(Value.split("arch=").second.split(',').first);
  } else if (valued({"-std", "--std"})) {
    (Value.contains("++") ? R.CXX : R.C).push_back(("-std=" + Value).str());
  } else if (valued({"-rdc", "--relocatable-device-code"})) {
    if (valueIsTrue())
      append(R.CUDA, {"-fgpu-rdc", "-D__CUDACC_RDC__"});
  } else if (valued({"-default-stream", "--default-stream"})) {
    if (Value == "per-thread") {
      append(R.CUDA, {"-Xclang", "-fgpu-default-stream=per-thread"});
      append(R.Common, {"-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"});
    } else if (Value != "legacy" && Value != "null") {
      fail("the default stream is legacy or per-thread, not '" + Value + "'");
    }
  } else if (flag({"-use_fast_math", "--use_fast_math"})) {
    append(R.Device,
           {"-fgpu-flush-denormals-to-zero", "-fgpu-approx-transcendentals"});
  } else if (valued({"-ftz", "--ftz"})) {
    append(R.Device, {valueIsTrue() ? "-fgpu-flush-denormals-to-zero"
                                    : "-fno-gpu-flush-denormals-to-zero"});
  } else if (valued({"-fmad", "--fmad"})) {
    append(R.Device,
           {valueIsTrue() ? "-ffp-contract=fast" : "-ffp-contract=off"});
  } else if (flag({"-lineinfo", "--generate-line-info", "-G",
                   "--device-debug"})) {
    append(R.Device, {"-gline-directives-only"});
  } else if (flag({"--debug"})) {
    append(R.Host, {"-g"});
  } else if (Word.starts_with("-O") || Word.starts_with("-g") ||
             Word.starts_with("-march=") || Word.starts_with("-fsanitize") ||
             flag({"-pthread", "-fopenmp", "-fPIC", "-fpic", "-ffast-math"})) {
    append(R.Host, {Word});
  } else if (valued({"-Xcompiler", "--compiler-options"})) {
    // nvcc's host compiler preprocesses the device's side too.
    for (StringRef Option : valueAsList()) {
      bool IsShared = is_contained({"-D", "-U", "-I"}, Option.take_front(2)) &&
                      Option.size() > 2;
      append(IsShared ? R.Common : R.Host, {Option});
    }
  } else if (flag({"-Werror", "-Werror=all-warnings"})) {
    // nvcc's takes a value, and Clang's does not.
    if (!Rest.empty() && StringRef(Rest.front()) == "all-warnings")
      Rest = Rest.drop_front();
    append(R.Common, {"-Werror"});
  } else {
    return false;
  }
  return true;
}

bool Parser::linkOption() {
  if (valued({"-l", "--library"})) {
    for (StringRef Name : splitAtCommas(Value))
      if (Name == "cuda")
        append(R.Link, {"-l:libcuda.so.1"});
      else if (!is_contained({"cudart", "cudart_static", "cudadevrt"}, Name))
        append(R.Link, {"-l", Name});
  } else if (valued({"-L", "--library-path"})) {
    passEachItem(R.Link, "-L");
  } else if (valued({"-Xlinker", "--linker-options"})) {
    for (StringRef Option : valueAsList())
      append(R.Link, {"-Xlinker", Option});
  } else if (Word.starts_with("-Wl,") || flag({"-shared", "--shared"})) {
    append(R.Link, {Word});
  } else {
    return false;
  }
  return true;
}

/// These tune NVIDIA's tools, or ask for what Clang does anyway.
bool Parser::ignoredOption() {
  return flag({"-m64", "-expt-relaxed-constexpr", "--expt-relaxed-constexpr",
               "-extended-lambda", "--extended-lambda", "-expt-extended-lambda",
               "--expt-extended-lambda", "-Wno-deprecated-gpu-targets",
               "-forward-unknown-to-host-compiler", "-res-usage",
               "--resource-usage", "-allow-unsupported-compiler",
               "--allow-unsupported-compiler", "-link", "--link", "-objtemp",
               "-err-no", "-extra-device-vectorization",
               "--extra-device-vectorization"}) ||
         valued({"-ccbin",         "--compiler-bindir", "-code",
                 "--gpu-code",     "-cudart",           "--cudart",
                 "-Xptxas",        "--ptxas-options",   "-Xnvlink",
                 "-Xfatbin",       "-Xcudafe",          "-maxrregcount",
                 "--maxrregcount", "-prec-div",         "--prec-div",
                 "-prec-sqrt",     "--prec-sqrt",       "--threads",
                 "-diag-suppress", "--diag-suppress"});
}

Expected<Request> Parser::parse() {
  while (!Rest.empty()) {
    Word = Rest.front();
    Rest = Rest.drop_front();
    // In this order, since -link, -lib and -lineinfo name no libraries.
    if (!Word.starts_with("-"))
      addFile();
    else if (!ignoredOption() && !goalOption() && !preprocessorOption() &&
             !codeOption() && !linkOption())
      append(R.Common, {Word});
  }
  if (!Problem.empty())
    return createStringError(Problem);
  chooseTarget();
  return std::move(R);
}

Expected<Request> ptx2spv::cc::parseRequest(ArrayRef<const char *> Words) {
  return Parser(Words).parse();
}
