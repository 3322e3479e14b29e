// The tuner's operands and its check of a result, which share no code with the kernels on trial.

float noise(ulong index, uint seed) {
  ulong bits = (index + 1) * 0x9e3779b97f4a7c15ul + seed;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ul;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebul;
  return (float)(bits >> 40) * 0x1p-23f - 1;
}

// Uniform in [-1, 1), or 1 to 2 in magnitude for weights, so that none hides an element.
__kernel void randomize(__global float* values, long count, uint seed, int weights) {
  const long index = get_global_id(0);
  if (index >= count) return;
  const float value = noise(index, seed);
  values[index] = weights ? value + copysign(1.0f, value) : value;
}

// y = matrix * x. A work-item sums every `ways`th element of a row, and the host adds the ways.
__kernel void weigh(__global const float* matrix, int rows, int columns, long row_step,
                    long column_step, __global const float* x, __global float* y, int ways) {
  const long index = get_global_id(0), row = index % rows, way = index / rows;
  if (way >= ways) return;
  float sum = 0;
  for (long column = way; column < columns; column += ways)
    sum += matrix[row * row_step + column * column_step] * x[column];
  y[index] = sum;
}
