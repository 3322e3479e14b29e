// What may be read before it is set starts at zero.
__global__ void set_on_one_path(int* out, int x) {
  int value;
  if (x > 0) value = x;
  *out = value;
}

__global__ void keeps_set_on_all_paths(int* out, int x) {
  int value;
  if (x > 0)
    value = x;
  else
    value = 1;
  *out = value;
}
