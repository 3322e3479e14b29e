// flags: -ftz=true
// Floats are flushed one by one only where the build option would flush doubles too.
__global__ void floats_and_doubles(float* x, double* y) {
  *x = x[1] * x[2] + 1.0f;
  *y *= y[1];
}

__global__ void keeps_floats_alone(float* x) { *x = x[1] * x[2]; }
