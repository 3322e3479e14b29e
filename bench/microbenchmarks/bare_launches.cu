// A launch and a graph's node under cuport, beside the same launch by OpenCL's own calls. The three
// take turns, since the cost of a launch drifts.
//
//   bare_launches [LAUNCHES]
#include "result.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <cstring>
#include <functional>

__global__ void count(int* counter, int step) { *counter += step; }

void check_opencl(cl_int status) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "an OpenCL call gave status %d\n", status);
  std::exit(2);
}

// The one that has the name of CUDA's device.
cl_device_id find_device() {
  cudaDeviceProp wanted;
  CUDA_CHECK(cudaGetDeviceProperties(&wanted, 0));
  cl_platform_id platforms[16] = {};
  check_opencl(clGetPlatformIDs(16, platforms, nullptr));
  for (const cl_platform_id platform : platforms) {
    cl_device_id device = nullptr;
    char name[256] = {};
    if (!platform || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr)) continue;
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, nullptr);
    if (std::strcmp(name, wanted.name) == 0) return device;
  }
  std::fprintf(stderr, "OpenCL's loader lists no device named %s\n", wanted.name);
  std::exit(2);
}

class BareCounter {
public:
  explicit BareCounter(cl_device_id device) {
    const char* source = "kernel void count(global int* counter, int step) { *counter += step; }";
    const cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    const cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    check_opencl(clBuildProgram(program, 1, &device, "", nullptr, nullptr));
    int zero = 0, step = 1;
    queue_ = clCreateCommandQueue(context, device, 0, nullptr);
    kernel_ = clCreateKernel(program, "count", nullptr);
    counter_ = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zero, &zero, nullptr);
    check_opencl(clSetKernelArg(kernel_, 0, sizeof counter_, &counter_));
    check_opencl(clSetKernelArg(kernel_, 1, sizeof step, &step));
  }

  void launch(int launches) {
    const size_t one = 1;
    for (int i = 0; i < launches; ++i)
      clEnqueueNDRangeKernel(queue_, kernel_, 1, nullptr, &one, &one, 0, nullptr, nullptr);
    check_opencl(clFinish(queue_));
  }

  // The cheapest command that can stand for a small fill. It clears the counter.
  void write(int writes) {
    static const int zero = 0;
    for (int i = 0; i < writes; ++i)
      clEnqueueWriteBuffer(queue_, counter_, CL_FALSE, 0, sizeof zero, &zero, 0, nullptr, nullptr);
    check_opencl(clFinish(queue_));
  }

  int value() const {
    int value = 0;
    check_opencl(clEnqueueReadBuffer(queue_, counter_, CL_TRUE, 0, sizeof value, &value, 0, nullptr,
                                     nullptr));
    return value;
  }

private:
  cl_command_queue queue_;
  cl_kernel kernel_;
  cl_mem counter_;
};

int main(int argc, char** argv) {
  constexpr int kNodes = 100, kRounds = 7, kRuns = 3;
  const int launches = size_argument(argc, argv, kNodes, 2000) / kNodes * kNodes;
  print_device();
  DeviceArray<int> counter(1);
  counter.clear();
  BareCounter bare(find_device());
  cudaStream_t stream = nullptr;
  CUDA_CHECK(cudaStreamCreate(&stream));
  const auto launch = [&] { count<<<1, 1, 0, stream>>>(counter.data(), 1); };
  const cudaGraphExec_t graph = captured(stream, kNodes, launch);

  const auto time_calls = [&](int calls, const std::function<void()>& call) {
    return host_milliseconds(kRuns, [&] {
      for (int i = 0; i < calls; ++i) call();
      CUDA_CHECK(cudaStreamSynchronize(stream));
    });
  };
  std::vector<double> bare_times, launch_times, node_times;
  for (int round = 0; round < kRounds; ++round) {
    bare_times.push_back(host_milliseconds(kRuns, [&] { bare.launch(launches); }));
    launch_times.push_back(time_calls(launches, launch));
    node_times.push_back(
        time_calls(launches / kNodes, [&] { CUDA_CHECK(cudaGraphLaunch(graph, stream)); }));
  }
  const int each = kRounds * (kRuns + 1) * launches;
  const bool right = bare.value() == each && counter.download()[0] == 2 * each;
  print_result("bare_launch", right, median(bare_times) / launches);
  print_result("launch", right, median(launch_times) / launches);
  print_result("graph_node", right, median(node_times) / launches);
  const double write_time = host_milliseconds(kRuns, [&] { bare.write(launches); });
  print_result("bare_write", bare.value() == 0, write_time / launches);
  std::puts("PASS");
}
