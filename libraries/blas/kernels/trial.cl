// The tuner's operands and its check of a result, which share only elements.cl with the kernels on
// trial.

float noise(ulong index, uint seed) {
  ulong bits = (index + 1) * 0x9e3779b97f4a7c15ul + seed;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ul;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebul;
  return (float)(bits >> 40) * 0x1p-23f - 1;
}

// 1 to 2 in magnitude, so that none hides an element.
__kernel void make_weights(__global float* values, long count, uint seed) {
  const long index = get_global_id(0);
  if (index >= count) return;
  const float value = noise(index, seed);
  values[index] = value + copysign(1.0f, value);
}

// Uniform in [-1, 1), or for integers in [-8, 8], and such that no instruction has to round them.
__kernel void randomize(__global Element* values, long count, uint seed) {
  const long index = get_global_id(0);
  if (index >= count) return;
  const float value = noise(index, seed);
#if TYPE == DOUBLE
  values[index] = as_ulong((double)value);
#elif TYPE == INT8
  values[index] = (int)rint(8 * value);
#elif TYPE == HALF
  vstore_half(value, index, (__global half*)values);
#else
  values[index] = TYPE == BFLOAT16 ? as_uint(value) >> 16 : as_uint(value) & (TYPE == TF32 ? ~0x1fffu : ~0u);
#endif
}

// y = matrix * x. A work-item sums every `ways`th element of a row, and the host adds the ways.
__kernel void weigh(__global const uchar* matrix, int of_sums, int rows, int columns, long row_step,
                    long column_step, __global const float* x, __global float* y, int ways) {
  const long index = get_global_id(0), row = index % rows, way = index / rows;
  if (way >= ways) return;
  float sum = 0;
  for (long column = way; column < columns; column += ways) {
    const long at = row * row_step + column * column_step;
    const Sum element = of_sums ? ((__global const Sum*)matrix)[at]
                                : value_of(((__global const Element*)matrix)[at], 0);
    sum += (float)element * x[column];
  }
  y[index] = sum;
}
