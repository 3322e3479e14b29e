// A built-in with several results stores them through pointers, and only where it is evaluated.
struct SineAndCosine {
  float sine, cosine;
};
CUPORT_BUILTIN(pure, "(void)(*$1 = sincos($0, $2))") SineAndCosine both(float);

__global__ void two_results(float* out, float x) { *out = x > 0.0f ? both(x).cosine : x; }

__global__ void keeps_one_result(float* out, float x) { *out = cosf(x); }
