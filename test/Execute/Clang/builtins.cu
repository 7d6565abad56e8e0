// Clang's __nvvm_* built-ins, and inline PTX.
// RUN: %{every-way} %clang_cuda %s -- %{device} --block=32 'u32[20]' f32:1.5 | FileCheck %s
// CHECK:      arg0: 496 2863311530 16 1 31
// CHECK-SAME: 1069547520 1069547521 2 1 1075970048
// CHECK-SAME: 32 2 1 800 4294967295
// CHECK-SAME: 1 10 305419896 7 65535{{$}}

__device__ int reflect(const char *) asm("__nvvm_reflect");

__device__ unsigned bitsOf(float X) { return __builtin_bit_cast(unsigned, X); }

/// The carry crosses from one statement to the next.
__device__ unsigned carryOf(unsigned A, unsigned B) {
  unsigned Carry;
  asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(A) : "r"(B));
  asm volatile("addc.u32 %0, 0, 0;" : "=r"(Carry));
  return Carry;
}

__device__ unsigned sumUpTo(unsigned N) {
  unsigned Sum;
  asm("{ .reg .pred more; .reg .u32 i;\n"
      "mov.u32 i, %1; mov.u32 %0, 0;\n"
      "again: add.u32 %0, %0, i; sub.u32 i, i, %2;\n"
      "setp.ne.u32 more, i, 0; @more bra again; }"
      : "=&r"(Sum)
      : "r"(N), "n"(1));
  return Sum;
}

extern "C" __global__ void builtins(unsigned *Out, float X) {
  __shared__ int Counter;
  __shared__ unsigned Copy;
  unsigned T = threadIdx.x;
  if (T == 0)
    Counter = 0;
  int Sum = T;
  for (int Step = 16; Step; Step /= 2)
    Sum += __nvvm_shfl_sync_bfly_i32(~0U, Sum, Step, 31);
  unsigned Odd = __nvvm_vote_ballot_sync(~0U, T & 1);
  int Low = __nvvm_bar0_popc(T < 16), Any = __nvvm_bar0_or(T == 9);
  float Last = __nvvm_shfl_sync_idx_f32(~0U, T, 31, 31);
  unsigned Peers = __nvvm_match_any_sync_i32(~0U, T / 16);
  __nvvm_atom_add_gen_i(&Counter, 1);
  __nvvm_atom_inc_gen_ui(&Out[11], 4);
  __syncthreads();
  if (T)
    return;

  Out[0] = Sum;
  Out[1] = Odd;
  Out[2] = Low;
  Out[3] = Any;
  Out[4] = Last;

  Out[5] = bitsOf(__nvvm_add_rz_f(X, 1e-10F));
  Out[6] = bitsOf(__nvvm_add_rp_f(X, 1e-10F));
  Out[7] = __nvvm_f2i_rn(X);
  Out[8] = __nvvm_f2ui_rm(X);
  Out[9] = __nvvm_d2i_hi(X * 6.0);

  Out[10] = Counter;
  Out[12] = __nvvm_isspacep_shared(&Counter) + 2 * __nvvm_isspacep_shared(Out);
  Out[13] = reflect("__CUDA_ARCH");
  Out[14] = __nvvm_mulhi_i(-Low, Low);

  Out[15] = carryOf(Odd, Odd);
  Out[16] = sumUpTo(Low / 4);
  Out[17] = __nvvm_prmt(0x78563412, Low, 0x0123);
  Out[18] = 7;
  __nvvm_cp_async_ca_shared_global_4(
      (__attribute__((address_space(3))) void *)&Copy,
      (__attribute__((address_space(1))) void *)&Out[18]);
  __nvvm_cp_async_wait_all();
  Out[18] = Copy;
  Out[19] = Peers;
}
