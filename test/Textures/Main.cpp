//===- Main.cpp - Compares fetches with the model -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Makes random textures for each form of `tex` and `tld4`, and fetches from
// them at edge coordinates. Every bit of each result must be the model's.
//
//===----------------------------------------------------------------------===//

#include "Model.h"
#include "ptx2spv/Runtime/Queue.h"
#include "ptx2spv/Runtime/Texture.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include <random>

using namespace llvm;
using namespace ptx2spv;
using model::Format;

static cl::opt<std::string> Platform("platform");
static cl::opt<unsigned> Count("textures", cl::init(1),
                               cl::desc("How many to make for each form"));
static cl::opt<unsigned> Seed("seed", cl::init(1));
static cl::opt<bool> Known("known-modes",
                           cl::desc("Pass each handle as a parameter"));
static cl::opt<bool> Spoil("spoil", cl::desc("Tell the model another filter"));
static cl::list<std::string>
    Names(cl::Positional,
          cl::desc("Forms of one kernel, such as grad.a2d.f32"));
static const ExitOnError Exit("error: ");

namespace {
struct Form {
  explicit Form(StringRef Name);
  std::string instruction() const;

  /// `base`, `level`, `grad`, or the channel that `tld4` gathers.
  StringRef How, Geometry;
  bool IsGather, IsCube, IsLayered, HasIntegers;
  int Axes;
};

/// What a thread loads into its registers.
struct Operands {
  uint32_t At[3], Layer;
  int Offset[3];
  uint32_t Level;
  model::Vector DX, DY;
};

class Dice {
public:
  int below(int Limit) { return int(Engine() % Limit); }
  float between(float Low, float High) {
    return Low + (High - Low) * float(below(1 << 24)) * 0x1p-24f;
  }
  template <typename T> T oneOf(std::initializer_list<T> Choices) {
    return Choices.begin()[below(Choices.size())];
  }
  uint32_t bits() { return Engine(); }

private:
  std::mt19937 Engine{Seed};
};
} // namespace

Form::Form(StringRef Name)
    : How(Name.split('.').first),
      Geometry(Name.split('.').second.split('.').first),
      IsGather(How.size() == 1), IsCube(Geometry.ends_with("cube")),
      IsLayered(Geometry.starts_with("a")), HasIntegers(Name.ends_with("s32")),
      Axes(IsCube ? 3 : Geometry.drop_back().back() - '0') {}

/// The registers from %r\p First on, as a vector of 1, 2 or 4.
static std::string vectorOf(int First, int Length, StringRef Layer = "") {
  SmallVector<std::string> Parts(!Layer.empty(), Layer.str());
  for (int Index : seq(Length))
    Parts.push_back("%r" + itostr(First + Index));
  if (Parts.size() == 3)
    Parts.emplace_back("%r0");
  return "{" + join(Parts, ", ") + "}";
}

std::string Form::instruction() const {
  std::string Text = formatv(
      "{0}.{1}.{2}.v4.u32.{3} {{%d0, %d1, %d2, %d3}, [%t, {4}]",
      IsGather ? "tld4" : "tex", How, Geometry, HasIntegers ? "s32" : "f32",
      vectorOf(0, Axes, IsLayered ? "%r3" : ""));
  if (How == "level")
    Text += ", %r7";
  if (How == "grad")
    Text += ", " + vectorOf(8, Axes) + ", " + vectorOf(11, Axes);
  return IsCube ? Text : Text + ", " + vectorOf(4, Axes);
}

static std::string kernelFor(ArrayRef<Form> Forms) {
  std::string Text =
      formatv(R"(
.version 8.0
.target sm_80
.address_size 64
.entry fetch(.param .u64 texture, .param .u64 in, .param .u64 out,
             .param .u32 form) {{
  .reg .b32 %r<14>, %d<4>, %i, %form;
  .reg .b64 %t, %in, %out;
  .reg .pred %p;
  ld.param.u64 %t, [texture];
  {0}
  ld.param.u64 %in, [in];
  ld.param.u64 %out, [out];
  ld.param.u32 %form, [form];
  mov.u32 %i, %tid.x;
  mad.wide.u32 %in, %i, {1}, %in;
  mad.wide.u32 %out, %i, 16, %out;
)",
              Known ? "" : "ld.global.u64 %t, [%t];", sizeof(Operands));
  for (int Index : seq(14))
    Text += formatv("ld.global.b32 %r{0}, [%in+{1}];\n", Index, 4 * Index);
  for (auto [Index, F] : enumerate(Forms))
    Text += formatv("setp.eq.u32 %p, %form, {0};\n@%p {1};\n", Index,
                    F.instruction());
  return Text + "st.global.v4.b32 [%out], {%d0, %d1, %d2, %d3};\n}\n";
}

/// Floats are mostly of like size, so that their sums have ties to round.
static uint32_t randomChannel(Dice &D, const model::Texture &T, int Exponent) {
  uint32_t Bits = D.bits() >> (32 - 8 * T.Bytes);
  if (T.Meaning != Format::Float)
    return D.below(8)
               ? Bits
               : (1U << (8 * T.Bytes - 1)) * D.below(3) - 1 + D.below(2) &
                     maxUIntN(8 * T.Bytes);
  int Fraction = T.Bytes == 4 ? 23 : 10, Top = T.Bytes == 4 ? 255 : 31;
  uint32_t Sign = Bits & 1U << (8 * T.Bytes - 1);
  if (!D.below(40))
    return Sign | D.oneOf<uint32_t>({0, 1, uint32_t(Top) << Fraction,
                                     (2U * Top + 1) << (Fraction - 1)});
  int Spread = D.oneOf({1, 1, 3, 12, 40});
  return Sign | std::max(Exponent % Top - D.below(Spread), 0) << Fraction |
         (Bits & maxUIntN(Fraction));
}

static model::Texture randomTexture(Dice &D, const Form &F) {
  model::Texture T;
  using enum Format;
  T.Meaning = D.oneOf(
      {Unsigned, Signed, Float, Float, Float, UnitUnsigned, UnitSigned, SRGB});
  T.Bytes = T.Meaning == SRGB    ? 1
            : T.Meaning == Float ? D.oneOf({2, 4, 4})
            : T.Meaning > Float  ? D.oneOf({1, 2})
                                 : D.oneOf({1, 2, 4});
  T.Channels = D.oneOf({1, 2, 4});
  for (int Axis : seq(F.Axes))
    T.Size[Axis] = D.oneOf({1, 2, 3, 7, 8, 13, 16});
  if (F.IsCube)
    T.Size = {T.Size[0], T.Size[0], 0};
  T.Layers = F.IsLayered ? 1 + D.below(3) : 0;
  T.IsCube = F.IsCube;
  T.IsSeamless = F.IsCube && D.below(2);
  T.IsNormalized = D.below(3);
  T.IsLinear = D.below(4);
  T.MixesLevels = D.below(2);
  for (model::Edge &E : T.Edges)
    E = model::Edge(D.below(5));
  T.Bias = D.oneOf({0.0f, 0.0f, -0.75f, 1.25f});
  T.MinLevel = D.oneOf({0.0f, 0.0f, 0.5f});
  T.MaxLevel = D.oneOf({16.0f, 16.0f, 1.75f});
  int Exponent = D.oneOf({1, 5, 15, 30, 127, 140, 254});
  for (uint32_t &Channel : T.Border)
    Channel = randomChannel(D, T, Exponent);
  for (int Level : seq(1 + D.below(5))) {
    T.Levels.emplace_back(size_t(T.Channels) * T.size(0, Level) *
                          T.size(1, Level) * T.slices(Level));
    for (uint32_t &Channel : T.Levels.back())
      Channel = randomChannel(D, T, Exponent);
  }
  return T;
}

static float randomCoordinate(Dice &D, const model::Texture &T, int Axis) {
  float Size = float(T.size(Axis, 0));
  float X = D.below(2) ? D.between(0, Size) : D.between(-3 * Size, 4 * Size);
  // On a texel's centre or edge, or between two steps of a weight.
  if (float Steps = D.oneOf({0.0f, 0.0f, 2.0f, 512.0f}))
    X = std::round(X * Steps) / Steps;
  X = T.IsNormalized ? X / Size : X;
  if (!D.below(8))
    X = std::nextafter(X, D.oneOf({-INFINITY, INFINITY}));
  if (!D.below(8))
    X = D.oneOf({NAN, INFINITY, 3e38f, 1e10f, 1234567.9f, 70000.3f, 1e-20f,
                 1e-40f, 0.0f}) *
        D.oneOf({-1.0f, 1.0f});
  return X;
}

static Operands randomOperands(Dice &D, const Form &F,
                               const model::Texture &T) {
  Operands O = {};
  bool IsGradient = F.How == "grad";
  float Step = std::exp2(D.between(-2, 4)) /
               (T.IsNormalized || T.IsCube ? float(T.Size[0]) : 1);
  for (int Axis : seq(F.Axes)) {
    float X = randomCoordinate(D, T, Axis);
    if (F.IsCube && (IsGradient || D.below(4)))
      X = D.oneOf({1.0f, -1.0f, D.between(-1, 1), D.between(-1, 1)});
    O.At[Axis] = !F.HasIntegers ? bit_cast<uint32_t>(X)
                 : D.below(8)   ? D.below(T.size(Axis, 0) + 2) - 1
                                : D.bits();
    O.Offset[Axis] = F.IsCube || D.below(4) ? 0 : D.below(16) - 8;
    O.DX[Axis] = Step * D.between(-1, 1);
    O.DY[Axis] = Step * D.between(-1, 1);
  }
  if (F.IsLayered)
    O.Layer = D.below(8) ? D.below(T.Layers + 1) : D.bits();
  float Level = D.oneOf({D.between(-1, 5), D.between(0, 2), 0.5f, 1.0f,
                         D.oneOf({NAN, INFINITY, -INFINITY, 1e30f})});
  O.Level = F.HasIntegers ? D.below(5) - 1 : bit_cast<uint32_t>(Level);
  return O;
}

static uint32_t expected(const Form &F, const model::Texture &T,
                         const Operands &O, int Index) {
  model::Fetch Fetch = {bit_cast<model::Vector>(O.At), O.Layer,
                        bit_cast<model::Indices>(O.Offset),
                        F.IsGather ? int(StringRef("rgba").find(F.How))
                                   : Index};
  if (F.IsGather)
    return gather(T, Fetch)[Index];
  if (F.HasIntegers)
    return readTexel(T, Fetch, bit_cast<model::Indices>(O.At),
                     F.How == "level" ? int(O.Level) : 0);
  if (F.How == "level")
    return sampleLevel(T, Fetch, bit_cast<float>(O.Level));
  return F.How == "grad" ? sampleGradient(T, Fetch, O.DX, O.DY)
                         : sampleBase(T, Fetch);
}

/// Fills in a descriptor as docs/textures.md says, and not by its accessors.
static TextureDescriptor describe(const model::Texture &T) {
  TextureDescriptor D;
  D.Mode.Bits = T.Channels | T.Bytes << 4 | int(T.Meaning) << 8 |
                int(T.Edges[0]) << 12 | int(T.Edges[1]) << 16 |
                int(T.Edges[2]) << 20 | T.IsNormalized << 24 |
                T.IsLinear << 25 | T.MixesLevels << 26 | T.IsCube << 27 |
                T.IsSeamless << 28;
  std::tie(D.Width, D.Height, D.Depth) = std::tuple_cat(T.Size);
  D.Layers = T.Layers;
  D.Levels = T.Levels.size();
  D.LevelBias = T.Bias;
  D.MinLevel = T.MinLevel;
  D.MaxLevel = T.MaxLevel;
  for (size_t Channel : seq<size_t>(T.Channels))
    memcpy(reinterpret_cast<char *>(D.Border) + Channel * T.Bytes,
           &T.Border[Channel], T.Bytes);
  return D;
}

static std::string texelsOf(const model::Texture &T, TextureDescriptor D) {
  std::string Bytes(runtime::packImages(D, 0), '\x55');
  for (auto [Level, Channels, Image] :
       zip(seq(int(D.Levels)), T.Levels, D.Images)) {
    size_t InRow = size_t(T.size(0, Level)) * T.Channels;
    for (auto [Index, Bits] : enumerate(Channels))
      memcpy(&Bytes[Image.Address + Index / InRow * Image.Pitch +
                    Index % InRow * T.Bytes],
             &Bits, T.Bytes);
  }
  return Bytes;
}

int main(int Argc, char **Argv) {
  cl::ParseCommandLineOptions(Argc, Argv);
  std::vector<Form> Forms(Names.begin(), Names.end());
  auto C = Exit(
      runtime::Context::open({.Platform = Platform, .Translator = TRANSLATOR}));
  std::string Source = kernelFor(Forms);
  auto P = Exit(runtime::Program::load(C, MemoryBufferRef(Source, "fetch.ptx"),
                                       C.defaults()));
  auto Q = Exit(runtime::Queue::create(C));

  constexpr uint32_t Threads = 512;
  Dice D;
  unsigned Checked = 0, Wrong = 0;
  for (unsigned Trial : seq<unsigned>(Count * Forms.size())) {
    uint32_t Which = Trial % Forms.size();
    const Form &F = Forms[Which];
    model::Texture T = randomTexture(D, F);
    TextureDescriptor Description = describe(T);
    runtime::Buffer Texels = Exit(C.upload(texelsOf(T, Description)));
    runtime::packImages(Description, Texels.address());
    auto Texture = Exit(runtime::Texture::create(C, Description));
    runtime::Buffer Handle = Exit(C.upload(std::array{Texture.handle()}));
    std::vector<Operands> In(Threads);
    for (Operands &O : In)
      O = randomOperands(D, F, T);
    runtime::Buffer Out = Exit(C.zeros(size_t(16) * Threads));
    Exit(Q.run(Exit(P.kernel("fetch")), {.Block = {Threads}},
               {Known ? Texture.handle() : Handle.address(), Exit(C.upload(In)),
                Out, Which}));

    T.IsLinear ^= Spoil;
    std::vector<uint32_t> Results = Exit(Out.read<uint32_t>());
    for (auto [Index, Got] : enumerate(Results)) {
      const Operands &O = In[Index / 4];
      uint32_t Want = expected(F, T, O, Index % 4);
      ++Checked;
      if (Got != Want && ++Wrong <= 10)
        outs() << formatv("{0} in mode {1:x} of {2}x{3}x{4}, at {5:$[ ]@[x]}: "
                          "result {6} is {7:x}, not {8:x}\n",
                          Names[Which], Description.Mode.Bits, T.Size[0],
                          T.Size[1], T.Size[2], make_range(O.At, O.At + 3),
                          Index % 4, Got, Want);
    }
  }
  outs() << Checked << " results, " << Wrong << " wrong\n";
  return Wrong != 0;
}
