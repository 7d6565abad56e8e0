extern "C" __device__ int printf(const char *, ...);
extern "C" __device__ void __assertfail(const char *, const char *, unsigned,
                                        const char *, unsigned long);

extern "C" __global__ void test() {
  printf("%lld is %s\n", 5000000000LL, threadIdx.x ? "small" : "large");
  printf("[%*d]\n", 5, 42);
  __assertfail("false", "prints.cu", 7, "test", 1);
}
