// The kernel prints what the host's C library prints for the same calls: with each format as a literal, which is
// rewritten for the device's printf, and as a string known only at run time, which our own code formats.
//
// RUN: %cxx -w -x c++ %s -o %t.host && %t.host > %t.expected
// RUN: %clang_cuda -w -O2 -S %s -o %t.ptx
// RUN: %{each-device} ptx-run %t.ptx | diff %t.expected -
// RUN: %{each-device} ptx-run --abi=plain %t.ptx | diff %t.expected -
// RUN: %clang_cuda -w -O0 -S -emit-llvm -DRUN_TIME %s -o %t.ll
// RUN: %{each-device} ptx-run %t.ll | diff %t.expected -
// RUN: %{each-device} ptx-run --abi=plain %t.ll | diff %t.expected -

#ifdef __CUDA__
extern "C" __device__ int printf(const char *, ...);
#define START extern "C" __global__ void test()
#else
#include <stdio.h>
#define START int main()
#endif

#ifdef RUN_TIME
#define P(Text, ...) (Format = Text "\n", printf(Format __VA_OPT__(, ) __VA_ARGS__))
#else
#define P(Text, ...) printf(Text "\n", ##__VA_ARGS__)
#endif

#define INTEGERS(Text) P(Text " " Text " " Text " " Text "|", 0, 8, -1234, -2147483647 - 1)
#define FLOATS(Text) \
  P(Text " " Text " " Text " " Text " " Text " " Text " " Text " " Text "|", 0.0, -0.0, 0.5, 2.5, 9.9999996, -1e-5, 123456789.125, 0.1)
#define EXTREMES(Text) \
  P(Text " " Text " " Text " " Text " " Text "|", 1.7976931348623157e308, 4.9e-324, __builtin_inf(), -__builtin_inf(), __builtin_nan(""))

START {
  const char *volatile Format;
  volatile int Zero = 0;
  P("no arguments, 100%%, \"quotes\" and \\ \t \xc3\xa9");
  INTEGERS("%d");
  INTEGERS("%+i");
  INTEGERS("% 6d");
  INTEGERS("%-6u");
  INTEGERS("%08d");
  INTEGERS("%8.3d");
  INTEGERS("%08.3d");
  INTEGERS("%.0d");
  INTEGERS("%x");
  INTEGERS("%#010X");
  INTEGERS("%#x");
  INTEGERS("%o");
  INTEGERS("%#o");
  INTEGERS("%hd");
  INTEGERS("%hhu");
  P("%d %lld %d %llu %lx %zu", 1, -5000000000LL, 2, ~0ULL, 1UL << 63, sizeof(long));
  FLOATS("%f");
  FLOATS("%.0f");
  FLOATS("%#.0f");
  FLOATS("%+012.2lf");
  FLOATS("%-9.1f");
  FLOATS("%.25f");
  FLOATS("%e");
  FLOATS("%.0e");
  FLOATS("% 14.2E");
  FLOATS("%g");
  FLOATS("%.1G");
  FLOATS("%#g");
  FLOATS("%.17g");
  FLOATS("%a");
  FLOATS("%014.1A");
  EXTREMES("%f");
  EXTREMES("%06.3E");
  EXTREMES("%g");
  EXTREMES("%a");
  P("%c%3c%-3c|", 'a', 'b', 'c');
  P("%s|%8s|%-8s|%.2s|%s|", "100%d", "right", "left", "cut", "");
  P("%5.2s|%-5.2s|%8.5s|%3.0s|%1.5s|%08s|", "xyz", "xyz", "hello world", "none", "abc", "zero");
  P("%4.1s|", Zero ? "this" : "other");
  P("%.2c|%+4.0c|%#c|% -3c|%03c|", 'a', 'b', 'c', 'd', 'e');
  INTEGERS("%+u");
  INTEGERS("% x");
  INTEGERS("%+ d");
  INTEGERS("%#09.0d");
  INTEGERS("%-08o");
  EXTREMES("%+ .1e");
  P("%+ f", __builtin_inf());
  double NaN = -__builtin_nan("");
  P("%f|%+E|% g|%.2a|%+f|% f|%+.0f|", NaN, NaN, NaN, NaN, __builtin_nan(""), 1.0, -0.0);
  P("%8.3f|%-8G|%08e|%2f|%6.1f|%s|", NaN, NaN, NaN, NaN, -1.0, "text");
  P("%6.1f|%-6.1F|%+06.1e|%s|", NaN, NaN, 1.0, "text");
  P("%6.1f|%02.0g|", -__builtin_inf(), NaN);
  P("%+p|% p|", (void *)16, (void *)16);
  P("%s", (char *)0);
  P("%p %p", (void *)0x1234abcd5678, (void *)0);
  P("%10p|%-10p|", (void *)0xbeef, (void *)0);
  P("%*d|%*d|%.*f|%*.*s|%.*d", 5, 1, -5, 2, 2, 3.14159, 6, 2, "stars", -1, 0);
  P("%y is no conversion, and takes no argument: %d", 7);

  // Intel's runtime prints nothing for a conversion this long.
  P("%1500d|", 1);
  char Long[1500];
  for (int I = 0; I != 1500; ++I)
    Long[I] = I == 1499 ? 0 : 'a' + I % 26;
  P("%s|", Long);
}
