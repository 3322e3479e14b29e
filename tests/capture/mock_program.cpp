// An "original" for the mock driver. Its argument names what it does.
#include "tests/capture/mock_cuda.h"

#include <unistd.h>

#include <array>
#include <cstdio>

extern "C" int cublasSscal_v2(void* handle, int n, const float* alpha, CUdeviceptr x, int step);

namespace {

template <class T> T argument(void** arguments, int index) {
  return *static_cast<T*>(arguments[index]);
}
float* floats(CUdeviceptr address) { return static_cast<float*>(mock::memory(address)); }

CUdeviceptr upload(const auto& values) {
  CUdeviceptr address = 0;
  cuMemAlloc(&address, sizeof values);
  cuMemcpyHtoD(address, &values, sizeof values);
  return address;
}

void launch(CUfunction kernel, auto... values) {
  void* arguments[] = {&values..., nullptr};
  mock::runtime_launch(
      [&] { cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr); });
}

// static __global__ void add(int amount, float* to) { *to += amount; ++calls; }
CUfunction load_add() {
  const auto add = [](void** a) {
    *floats(argument<CUdeviceptr>(a, 1)) += argument<int>(a, 0);
    ++*static_cast<int*>(mock::variable("calls"));
  };
  return mock::load({{"_Z3addiPf", {4, 8}, add}, {"idle", {}}}, {{"calls", 4}})[0];
}

// The exit status is the sum, to show that the recorder's reruns left it alone.
int every_form() {
  const CUfunction add = load_add();
  struct {
    int amount;
    CUdeviceptr to;
  } p = {1, upload(std::array{0.f, 10.f}) + 4};
  void* arguments[] = {&p.amount, &p.to};
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &p, CU_LAUNCH_PARAM_END};
  CUlaunchAttribute cooperative = {CU_LAUNCH_ATTRIBUTE_COOPERATIVE, {}, {.cooperative = 1}};
  const CUlaunchConfig config = {1, 2, 3, 4, 5, 6, 7, nullptr, &cooperative, 1};
  CUfunction function = nullptr;
  cuKernelGetFunction(&function, reinterpret_cast<CUkernel>(add));
  launch(add, p.amount, p.to);
  cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra);
  cuLaunchCooperativeKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments);
  cuLaunchKernelEx(&config, add, arguments, nullptr);
  cuLaunchKernel(add, 1, 1, 1, 2048, 1, 1, 0, nullptr, arguments, nullptr);
  cuCtxSynchronize();
  return static_cast<int>(*floats(p.to));
}

int memory_kinds() {
  const CUfunction look = mock::load({{"look", {8, 8, 8, 8}, [](void**) {}}})[0];
  void* pinned = nullptr;
  CUdeviceptr imported = 0;
  const CUdeviceptr freed = upload(std::array<char, 100>());
  cuMemHostAlloc(&pinned, 24, 0);
  cuIpcOpenMemHandle(&imported, {}, 0);
  const CUdeviceptr table = upload(std::array{upload(std::array<char, 40>())});
  cuMemFree(freed);
  launch(look, table, pinned, imported + 8, freed);
  mock::destroy_context();
  launch(look, table, 0L, 0L, 0L);
  return 0;
}

int textures() {
  CUarray array = nullptr;
  const CUDA_ARRAY3D_DESCRIPTOR shape = {
      1001, 700, 2, CU_AD_FORMAT_FLOAT, 1, CUDA_ARRAY3D_SURFACE_LDST};
  cuArray3DCreate(&array, &shape);
  const CUDA_RESOURCE_DESC on_array = {CU_RESOURCE_TYPE_ARRAY, {.array = {array}}};
  const CUDA_RESOURCE_DESC linear = {CU_RESOURCE_TYPE_LINEAR,
                                     {.linear = {upload(0.), CU_AD_FORMAT_UNSIGNED_INT8, 2, 8}}};
  const CUDA_TEXTURE_DESC settings = {{CU_TR_ADDRESS_MODE_BORDER}, CU_TR_FILTER_MODE_LINEAR};
  CUtexObject texture = 0, surface = 0;
  cuTexObjectCreate(&texture, &linear, &settings, nullptr);
  cuSurfObjectCreate(&surface, &on_array);
  auto* texels = reinterpret_cast<float*>(mock::texels(array));
  const auto paint = [=](void**) {
    for (int i = 0; i < 1001 * 700 * 2; ++i) texels[i] += i;
  };
  launch(mock::load({{"paint", {8, 8}, paint}})[0], texture, surface);
  return texels[1'400'000] != 1'400'000;
}

int held_stream() {
  const CUfunction add = load_add();
  const CUdeviceptr x = upload(0.f);
  cuLaunchHostFunc(nullptr, nullptr, nullptr);
  launch(add, 1, x);
  launch(add, 2, x);
  mock::end_host_function();
  launch(add, 4, x);
  return 0;
}

int prints() {
  const auto show = [](void** a) { std::printf("kernel %d\n", argument<int>(a, 0)); };
  const auto kernels = mock::load({{"show", {4}, show, true}, {"quiet", {}, [](void**) {}}});
  std::puts("before");
  launch(kernels[0], 7);
  launch(kernels[1]);
  std::puts("after");
  return 0;
}

// While the kernel adds to the first word, the host adds to the second.
int shared_memory() {
  int* words = nullptr;
  cuMemHostAlloc(reinterpret_cast<void**>(&words), 8, 0);
  int runs = 0;
  const auto add = [&](void** a) {
    int* own = argument<int*>(a, 0);
    ++*(own == words ? own : static_cast<int*>(mock::memory(argument<CUdeviceptr>(a, 0))));
    ++words[1], ++runs;
  };
  launch(mock::load({{"add", {8}, add}})[0], words);
  return runs < 2 || words[0] != 1 || words[1] != runs;
}

int libraries() {
  mock::start_cublas();
  const CUdeviceptr x = upload(std::array{1.f, 2.f});
  int handle = 0;
  const float alpha = 3;
  const int status = cublasSscal_v2(&handle, 2, &alpha, x, 1) +
                     cublasSscal_v2(&handle, 2, &alpha, x, 0) +
                     cublasSscal_v2(nullptr, 2, &alpha, x, 1);
  mock::unknown_routine();
  const CUfunction add = load_add();
  cuStreamBeginCapture(nullptr, {});
  launch(add, 1, x);
  cuStreamEndCapture(nullptr, nullptr);
  cuGraphLaunch(nullptr, nullptr);
  launch(add, 1, x);
  return status;
}

} // namespace

int main(int, char** words) {
  cuInit(0);
  const std::string_view what = words[1];
  if (what == "forms") return every_form();
  if (what == "memory") return memory_kinds();
  if (what == "textures") return textures();
  if (what == "libraries") return libraries();
  if (what == "held") return held_stream();
  if (what == "fault") launch(mock::load({{"wild", {}, [](void**) { mock::fault(); }}})[0]);
  if (what == "fault") cuCtxSynchronize();
  if (what == "prints") return prints();
  if (what == "shared") return shared_memory();
  if (what == "waits") launch(mock::load({{"wait", {}, [](void**) { pause(); }}})[0]);
  if (what == "unseen") mock::runtime_launch([] {});
  return 0;
}
