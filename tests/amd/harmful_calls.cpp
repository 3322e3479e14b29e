// Makes one of the calls that the emulated driver must object to:  harmful_calls NAME
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <initializer_list>
#include <string_view>

namespace {

constexpr size_t kBytes = 4096;

struct Card {
  Card() {
    cl_platform_id platform = nullptr;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, nullptr);
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, nullptr);
  }

  void* svm(cl_svm_mem_flags flags = 0) const { return clSVMAlloc(context, flags, kBytes, 0); }
  cl_mem buffer(size_t bytes) const { return clCreateBuffer(context, 0, bytes, nullptr, nullptr); }

  cl_event marker() const {
    cl_event event = nullptr;
    clEnqueueMarkerWithWaitList(queue, 0, nullptr, &event);
    return event;
  }

  // It stores to `reached`, and declares `declared` if there is any.
  void touch(void* reached, void* declared, cl_event after = nullptr) const {
    const char* text = "__kernel void touch(ulong at) { *(__global int*)at = 1; }";
    const cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    clBuildProgram(program, 1, &device, "", nullptr, nullptr);
    const cl_kernel kernel = clCreateKernel(program, "touch", nullptr);
    const auto address = reinterpret_cast<cl_ulong>(reached);
    clSetKernelArg(kernel, 0, sizeof address, &address);
    if (declared) {
      clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(void*),
                          static_cast<const void*>(&declared));
    }
    const size_t one = 1;
    clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, after ? 1 : 0,
                           after ? &after : nullptr, nullptr);
  }

  cl_device_id device = nullptr;
  cl_context context;
  cl_command_queue queue;
};

} // namespace

int main(int count, char** words) {
  const std::string_view call = count == 2 ? words[1] : "";
  const Card card;
  void *const coarse = card.svm(), *const other = card.svm();
  void* const fine = card.svm(CL_MEM_SVM_FINE_GRAIN_BUFFER);
  cl_ulong answer = 0;
  if (call == "release") {
    clReleaseMemObject(clCreateBuffer(card.context, CL_MEM_USE_HOST_PTR, kBytes, coarse, nullptr));
  } else if (call == "stage") {
    clEnqueueReadBuffer(card.queue, card.buffer(kBytes), CL_TRUE, 0, kBytes, fine, 0, nullptr,
                        nullptr);
  } else if (call == "spill") {
    for (int each = 0; each < 2; ++each) card.buffer(size_t{3} << 30);
  } else if (call == "marker") {
    clGetEventProfilingInfo(card.marker(), CL_PROFILING_COMMAND_END, sizeof answer, &answer,
                            nullptr);
  } else if (call == "hide") {
    card.touch(coarse, other);
  } else if (call == "free") {
    const cl_event gate = clCreateUserEvent(card.context, nullptr);
    card.touch(coarse, other, gate);
    clSVMFree(card.context, other);
    clSetUserEventStatus(gate, CL_COMPLETE);
  } else if (call == "flush") {
    card.marker();
    clFlush(card.queue);
  } else if (call == "ask") {
    clGetEventInfo(card.marker(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof answer, &answer,
                   nullptr);
  } else if (call == "overtake") {
    for (void* const memory : {coarse, other}) card.touch(memory, memory);
  } else if (call == "fine") {
    card.touch(fine, fine);
  }
  clFinish(card.queue);
}
