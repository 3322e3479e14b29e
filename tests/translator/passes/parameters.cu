// What OpenCL refuses as a parameter arrives under another type.
struct View {
  int* data;
};
__global__ void refused_types(View view, bool flag) { *view.data = flag; }

struct Size {
  int width;
};
__global__ void keeps_plain_struct(int* out, Size size) { *out = size.width; }
