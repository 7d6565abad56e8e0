// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each kernel reads a square image of floats through a texture, and its twin
// reads the same memory by hand.

using Handle = unsigned long long;

#define KERNEL(NAME)                                                           \
  extern "C" __global__ void NAME(Handle Texture, const float *Image,          \
                                  const int *Order, float *Out, int Side)

static __device__ int thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

static __device__ float fetch(Handle Texture, int X) {
  float R, G, B, A;
  asm("tex.1d.v4.f32.s32 {%0, %1, %2, %3}, [%4, {%5}];"
      : "=f"(R), "=f"(G), "=f"(B), "=f"(A)
      : "l"(Texture), "r"(X));
  return R;
}

KERNEL(in_order) { Out[thread()] = fetch(Texture, thread()); }
KERNEL(in_order_twin) { Out[thread()] = Image[thread()]; }

KERNEL(indexed) { Out[thread()] = fetch(Texture, Order[thread()]); }
KERNEL(indexed_twin) { Out[thread()] = Image[Order[thread()]]; }

/// Turns the image by a little. The weights are multiples of 1/16, so that the
/// twins agree exactly.
static __device__ void turn(int Side, float &X, float &Y) {
  float Across = thread() & (Side - 1);
  float Down = blockIdx.x / (Side / blockDim.x);
  X = Across * 0.9375f + Down * 0.125f;
  Y = Down * 0.9375f - Across * 0.125f;
}

KERNEL(bilinear) {
  float X, Y, R, G, B, A;
  turn(Side, X, Y);
  asm("tex.2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}];"
      : "=f"(R), "=f"(G), "=f"(B), "=f"(A)
      : "l"(Texture), "f"(X), "f"(Y));
  Out[thread()] = R;
}

KERNEL(bilinear_twin) {
  float X, Y;
  turn(Side, X, Y);
  float Left = __builtin_floorf(X - 0.5f), Top = __builtin_floorf(Y - 0.5f);
  float A = X - 0.5f - Left, B = Y - 0.5f - Top;
  auto Clamp = [&](int I) { return I < 0 ? 0 : I >= Side ? Side - 1 : I; };
  auto At = [&](int I, int J) {
    return Image[Clamp(int(Top) + J) * Side + Clamp(int(Left) + I)];
  };
  Out[thread()] = (1 - B) * ((1 - A) * At(0, 0) + A * At(1, 0)) +
                  B * ((1 - A) * At(0, 1) + A * At(1, 1));
}
