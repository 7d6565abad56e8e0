// Mesa takes fma() from libclc, so that is tried too.
kernel void trial(global int *numbers) {
  numbers[0] = (int)fma((float)numbers[0], (float)numbers[1], (float)numbers[2]);
}
