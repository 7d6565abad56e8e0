// threads FILE...: translates each file on several threads at once, and fails
// unless they all get the same.

#include <ptx2spv-c/ptx2spv.h>

#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { ThreadCount = 3 };

static void *translate(void *Source) {
  const char *Options[] = {"validate", "keep-going"};
  return ptx2spv_translate(Source, 1, Options, 2);
}

static bool agree(const ptx2spv_result *A, const ptx2spv_result *B) {
  size_t SizeA, SizeB;
  const void *OutputA = ptx2spv_result_output(A, &SizeA);
  const void *OutputB = ptx2spv_result_output(B, &SizeB);
  return SizeA == SizeB && !memcmp(OutputA, OutputB, SizeA) &&
         !strcmp(ptx2spv_result_reflection(A), ptx2spv_result_reflection(B)) &&
         !strcmp(ptx2spv_result_log(A), ptx2spv_result_log(B));
}

int main(int Argc, char **Argv) {
  static char Text[1 << 20];
  int Translated = 0, Disagreed = 0;
  for (int Arg = 1; Arg < Argc; ++Arg) {
    FILE *File = fopen(Argv[Arg], "rb");
    if (!File)
      return perror(Argv[Arg]), 1;
    ptx2spv_source Source = {Argv[Arg], Text,
                             fread(Text, 1, sizeof Text, File)};
    fclose(File);

    pthread_t Threads[ThreadCount];
    void *Results[ThreadCount];
    for (int I = 0; I != ThreadCount; ++I)
      pthread_create(&Threads[I], NULL, translate, &Source);
    for (int I = 0; I != ThreadCount; ++I) {
      pthread_join(Threads[I], &Results[I]);
      Disagreed += !agree(Results[0], Results[I]);
    }
    Translated += ptx2spv_result_succeeded(Results[0]);
    for (int I = 0; I != ThreadCount; ++I)
      ptx2spv_result_destroy(Results[I]);
  }
  printf("%d translated, %d disagreed\n", Translated, Disagreed);
  return Disagreed != 0;
}
