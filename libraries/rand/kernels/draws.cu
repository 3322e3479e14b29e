#include "libraries/rand/kernels/draws.h"

namespace cuport::random {

template <class Method, class T>
__global__ void draw(Method method, Request<T> request, typename Method::State* state, T* out) {
  method.draw((Count)blockIdx.x * blockDim.x + threadIdx.x, request, state, out);
}

#define INSTANCE(...) template __global__ decltype(draw<__VA_ARGS__>) draw<__VA_ARGS__>;
#define EACH_TYPE(Method, Bits)                                                                    \
  INSTANCE(Method, Bits) INSTANCE(Method, float) INSTANCE(Method, double)
EACH_TYPE(XorwowLanes, unsigned)
EACH_TYPE(MrgLanes, unsigned)
EACH_TYPE(PhiloxLanes, unsigned)
EACH_TYPE(TwisterStreams, unsigned)
EACH_TYPE(SobolPoints<unsigned>, unsigned)
EACH_TYPE(SobolPoints<Count>, Count)

} // namespace cuport::random
