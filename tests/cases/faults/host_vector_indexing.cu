// Host code may reach the components of a float4 as (&v->x)[i], and mix that with access by name.
#include "../check.h"

__attribute__((noinline)) float set_then_read(float4 *v, int i, float value) {
  v->z = 1.0f;
  (&v->x)[i] = value;
  return v->z;
}

__global__ void add_up(float4 v, float *out) { *out = v.x + v.y + v.z + v.w; }

struct Point {
  float x, y, z;
};

template <class T> __host__ __device__ __noinline__ float set_by_index(T *v, int i) {
  v->z = 1.0f;
  (&v->x)[i] = 30.0f;
  return v->z;
}

template <class T> __host__ __device__ __noinline__ float get_by_index(T *v, int i) {
  const float before = (&v->x)[i];
  v->z = 5.0f;
  return before + (&v->x)[i];
}

// So may device code, and with any struct.
__global__ void index_all(Point *point, float3 *triple, int i, float *out) {
  const float all = set_by_index(point, i) + set_by_index(triple, i);
  *out = all + get_by_index(point, i) + get_by_index(triple, i);
}

int main() {
  volatile int third = 2;
  float4 v = make_float4(1, 2, 3, 4);
  CHECK_EQ(set_then_read(&v, third, 30.0f), 30);
  float *out = device_array<float>(1);
  add_up<<<1, 1>>>(v, out);
  CHECK_EQ(download(out, 1)[0], 37);

  Point point{};
  CHECK_EQ(set_by_index(&point, third), 30);
  CHECK_EQ(get_by_index(&point, third), 35);
  index_all<<<1, 1>>>(device_array<Point>(1), device_array<float3>(1), third, out);
  CHECK_EQ(download(out, 1)[0], 130);
  puts("PASS");
}
