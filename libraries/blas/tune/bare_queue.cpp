#include "libraries/blas/tune/bare_queue.h"

#include "runtime_shim/interop/sm_90a.h"

namespace cuport::blas {

using runtime::check;

runtime::Capabilities default_device() {
  const runtime::DeviceList list = runtime::list_devices();
  if (!list.visible.empty()) return list.devices[list.visible.front()];
  std::string message = "no device can be used.";
  for (const std::string& note : list.notes) message += " " + note;
  throw runtime::Error(cudaErrorNoDevice, message);
}

BareQueue::BareQueue(runtime::Capabilities device) : device_(std::move(device)) {
  cl_int status = CL_SUCCESS;
  context_ =
      runtime::ClContext(clCreateContext(nullptr, 1, &device_.id, nullptr, nullptr, &status));
  check(status, "create a context");
  queue_ = runtime::ClQueue(clCreateCommandQueue(context_.get(), device_.id, 0, &status));
  check(status, "create a queue");
}

void BareQueue::build(const Program& program) {
  if (is_built(program)) return;
  const char* text = program.source.data();
  const std::size_t length = program.source.size();
  Built built = {
      runtime::ClProgram(clCreateProgramWithSource(context_.get(), 1, &text, &length, nullptr))};
  const std::string options = "-w " + program.options;
  cl_program made = built.program.get();
  if (clBuildProgram(made, 1, &device_.id, options.c_str(), nullptr, nullptr) != CL_SUCCESS) {
    std::size_t size = 0;
    clGetProgramBuildInfo(made, device_.id, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
    built.log.resize(size);
    clGetProgramBuildInfo(made, device_.id, CL_PROGRAM_BUILD_LOG, size, built.log.data(), nullptr);
    built.program = {};
  } else if (options.find(runtime::kSm90aOption) != options.npos) {
    const runtime::ClProgram covered = std::exchange(built.program, {});
    try {
      built.program = runtime::rebuilt_for_sm_90a(context_.get(), device_.id, covered.get());
    } catch (const runtime::Error& error) {
      built.log = error.what();
    }
  }
  programs_.emplace(Key{text, program.options}, std::move(built));
}

cl_kernel BareQueue::kernel(const Program& program, const char* entry) {
  build(program);
  Built& built = programs_.at({program.source.data(), program.options});
  if (!built.program)
    throw runtime::Error(cudaErrorNoKernelImageForDevice, "a kernel did not build:\n" + built.log);
  runtime::ClKernel& kernel = built.kernels[entry];
  if (!kernel) {
    cl_int status = CL_SUCCESS;
    kernel = runtime::ClKernel(clCreateKernel(built.program.get(), entry, &status));
    check(status, "create a kernel");
  }
  return kernel.get();
}

cl_mem BareQueue::scratch(std::size_t bytes) {
  if (bytes > scratch_limit_) return nullptr;
  if (bytes > scratch_bytes_) {
    scratch_ = {};
    scratch_ = runtime::ClMemory(
        clCreateBuffer(context_.get(), CL_MEM_READ_WRITE, bytes, nullptr, nullptr));
    scratch_bytes_ = scratch_ ? bytes : 0;
  }
  return scratch_.get();
}

cl_mem BareQueue::counters() {
  if (!counters_) counters_ = make_counters(context(), handle());
  return counters_.get();
}

runtime::ClMemory BareQueue::allocate(std::size_t bytes) const {
  cl_int status = CL_SUCCESS;
  runtime::ClMemory memory(
      clCreateBuffer(context_.get(), CL_MEM_READ_WRITE, bytes, nullptr, &status));
  check(status, "allocate a matrix");
  return memory;
}

runtime::ClMemory BareQueue::upload(const std::vector<float>& values) const {
  const std::size_t bytes = values.size() * sizeof(float);
  runtime::ClMemory memory = allocate(bytes);
  check(clEnqueueWriteBuffer(handle(), memory.get(), CL_TRUE, 0, bytes, values.data(), 0, nullptr,
                             nullptr),
        "upload a matrix");
  return memory;
}

std::vector<float> BareQueue::download(cl_mem memory, std::size_t count) const {
  std::vector<float> values(count);
  check(clEnqueueReadBuffer(handle(), memory, CL_TRUE, 0, count * sizeof(float), values.data(), 0,
                            nullptr, nullptr),
        "read a result");
  return values;
}

void BareQueue::finish() const { check(clFinish(handle()), "finish the queued work"); }

} // namespace cuport::blas
