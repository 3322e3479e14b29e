// Data keeps its bytes, even where they read like CUDA source or like an old Mac's line ends.
#include "../check.h"
#include <string>

#define QUOTED(...) #__VA_ARGS__
#define EXPANDED(...) QUOTED(__VA_ARGS__)
#define LESSON scale << <{2, 2}, 1 >> > (data); static alignas(8) int x; asm("%laneid" : "=r"(x));

__device__ int thirteen = 13;
__constant__ char lesson[] = "\nscale << <grid, block >> > (data);\n";
__constant__ char raw[] = R"x(" scale << <1, 2 >> > (); static alignas(8) int x; ")x";
__device__ char quoted[] = QUOTED(scale << <1, 2 >> > (data));
__device__ char expanded[] = EXPANDED(LESSON);

__global__ void recite(char *out, int which) {
  const char *texts[] = {lesson, raw, quoted, expanded};
  out[threadIdx.x] = texts[which][threadIdx.x] + thirteen - 13;
}

// A tilde splits whatever might be mended.
void expect(int which, const char *split) {
  std::string want;
  for (; *split; ++split)
    if (*split != '~') want += *split;
  char *out = device_array<char>(want.size());
  recite<<<1, want.size()>>>(out, which);
  CHECK_ALL(download(out, want.size()), want);
}

int main() {
  expect(0, "\nscale <<~ <grid, block >>~ > (data);\n");
  expect(1, "\" scale <<~ <1, 2 >>~ > (); static align~as(8) int x; \"");
  expect(2, "scale <<~ <1, 2 >>~ > (data)");
  expect(3, "scale <<~ <{2, 2}, 1 >>~ > (data); static align~as(8) int x; as~m(\"%laneid\" : \"=r\"(x));");
  puts("PASS");
}
