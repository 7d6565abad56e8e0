// SHA-256 of one block, in the C that CUDA and OpenCL C share.

CONSTANT const unsigned Initial[8] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c,
    0x1f83d9ab, 0x5be0cd19};

CONSTANT const unsigned Rounds[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1,
    0x923f82a4, 0xab1c5ed5, 0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3,
    0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174, 0xe49b69c1, 0xefbe4786,
    0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147,
    0x06ca6351, 0x14292967, 0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13,
    0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85, 0xa2bfe8a1, 0xa81a664b,
    0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a,
    0x5b9cca4f, 0x682e6ff3, 0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208,
    0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

// Macros unroll the loops. Intel's runtime obeys `#pragma unroll` too late to
// keep the arrays in registers.
#define TIMES_4(Do, J) Do(J) Do(J + 1) Do(J + 2) Do(J + 3)
#define TIMES_8(Do, J) TIMES_4(Do, J) TIMES_4(Do, J + 4)
#define TIMES_16(Do, J) TIMES_8(Do, J) TIMES_8(Do, J + 8)

#define WORD(J) W[(J) % 16]
#define STATE(K, J) H[(K + 64 - (J)) % 8]
#define LOAD(J) W[J] = From[J];
#define START(J) H[J] = Initial[J];
#define STORE(J) To[J] = H[J] + Initial[J];
#define ROUND(J)                                                               \
  {                                                                            \
    unsigned P = WORD(J + 1), Q = WORD(J + 14);                                \
    if (J >= 16)                                                               \
      WORD(J) += (ROTATE(P, 7) ^ ROTATE(P, 18) ^ P >> 3) +                     \
                 (ROTATE(Q, 17) ^ ROTATE(Q, 19) ^ Q >> 10) + WORD(J + 9);      \
    unsigned A = STATE(0, J), B = STATE(1, J), C = STATE(2, J);                \
    unsigned E = STATE(4, J), F = STATE(5, J), G = STATE(6, J);                \
    unsigned T = STATE(7, J) + (ROTATE(E, 6) ^ ROTATE(E, 11) ^ ROTATE(E, 25)) +\
                 ((E & F) ^ (~E & G)) + Rounds[J] + WORD(J);                   \
    STATE(3, J) += T;                                                          \
    STATE(7, J) = T + (ROTATE(A, 2) ^ ROTATE(A, 13) ^ ROTATE(A, 22)) +         \
                  ((A & B) ^ (A & C) ^ (B & C));                               \
  }

#define SHA256_BLOCK(Block, Digest)                                            \
  do {                                                                         \
    GLOBAL const unsigned *From = Block;                                       \
    GLOBAL unsigned *To = Digest;                                              \
    unsigned W[16], H[8];                                                      \
    TIMES_16(LOAD, 0) TIMES_8(START, 0)                                        \
    TIMES_16(ROUND, 0) TIMES_16(ROUND, 16)                                     \
    TIMES_16(ROUND, 32) TIMES_16(ROUND, 48)                                    \
    TIMES_8(STORE, 0)                                                          \
  } while (0)
