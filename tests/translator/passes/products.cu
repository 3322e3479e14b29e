// Either product of these sums could be fused.
__global__ void two_products(float* out, float a, float b) { *out = a * out[1] + b * out[2]; }

__global__ void earlier_product(double* out, double a, double b) {
  double rest = a * out[1];
  rest -= b * out[2];
  *out = rest;
}

__global__ void keeps_lone_products(float* out, int width, int height) {
  float sum = 0;
  for (int i = 0; i < width; ++i) sum += out[i] * out[i * width + width * height];
  *out = 2 * sum + out[1];
}
