// A component in memory is stored through a pointer to scalars.
__global__ void component_in_memory(float4* out) { out->y = 1.0f; }

__global__ void keeps_private_component(float4* out) {
  float4 own = *out;
  own.y = 1.0f;
  *out = own;
}
