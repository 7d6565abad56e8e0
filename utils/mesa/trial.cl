// T is float or double. Mesa takes fma() from libclc, so that is tried too.
kernel void trial(global int *numbers) {
  numbers[0] = (int)fma((T)numbers[0], (T)numbers[1], (T)numbers[2]);
}
