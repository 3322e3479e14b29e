// The side that runs translated kernels through cuport's runtime.
#include "bench/machine/opencl_device.h"
#include "bench/worker/gemm_call.h"
#include "bench/worker/side.h"
#include "bench/workloads/libraries.h"
#include "libraries/blas/tools.h"
#include "runtime_shim/interop/tools.h"
#include "support/environment.h"

#include <cublas_v2.h>

#include <set>

#define CUPORT_CUSPARSE(function) function
#include "bench/worker/cusparse_product.h"

namespace cuport::bench {
namespace {

struct Watched {
  std::set<const void*> kernels;
  std::set<std::string> labels;
};
std::optional<Watched> watched;

// If it cannot be made, the call that takes it fails.
cublasHandle_t cublas_handle() {
  static cublasHandle_t handle = nullptr;
  if (!handle) cublasCreate(&handle);
  return handle;
}

void after_product(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_NOT_SUPPORTED) throw Unfit("the device has no such product");
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusName(status));
  if (watched && blas::last_label()) watched->labels.insert(blas::last_label());
}

} // namespace

std::vector<Device> visible_devices() {
  const runtime::DeviceList list = runtime::list_devices();
  if (list.visible.empty()) throw Unfit(list.notes.empty() ? "no device" : list.notes.front());
  std::vector<Device> devices;
  for (const std::size_t index : list.visible) devices.push_back(describe(list.devices[index]));
  return devices;
}

std::vector<std::string> side_labels() {
  std::vector<std::string> labels;
  if (interop::specializes()) labels.emplace_back("specialised");
  if (!support::variable("CUPORT_KERNELS").empty()) labels.emplace_back("edited kernels");
  return labels;
}

LaunchLabels::LaunchLabels() { watched.emplace(); }
LaunchLabels::~LaunchLabels() { watched.reset(); }

std::vector<std::string> LaunchLabels::all() const {
  for (const void* stub : watched->kernels)
    if (const char* label = interop::emulation_label(stub)) watched->labels.insert(label);
  return {watched->labels.begin(), watched->labels.end()};
}

// A row-major C = A B is the column-major product of the same arrays, the other way round.
void cublas_sgemm(int m, int n, int k, const float* a, const float* b, float* c) {
  const float one = 1, zero = 0;
  after_product(cublasSgemm(cublas_handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k,
                            &zero, c, n));
}

void cublas_gemm(GemmType type, int m, int n, int k, const void* a, const void* b, void* c) {
  after_product(call_gemm(cublasGemmEx, cublas_handle(), type, m, n, k, a, b, c));
}

std::function<void()> prepare_cusparse_spmv(const SparseOperands& operands) {
  return CusparseProduct::prepare(operands);
}

void cublas_hgemm(int, int, int, const void*, const void*, float*) {
  throw Unfit("this baseline is NVIDIA's own cuBLAS");
}

blas::MatrixLoop matrix_loop(const std::string& type, std::uint64_t ones) {
  return blas::matrix_loop(type, ones);
}

void clblast_sgemm(int m, int n, int k, const float* a, const float* b, float* c) {
  const blas::ClblastOutcome outcome = blas::clblast_sgemm(false, false, n, m, k, b, a, c);
  if (outcome == blas::ClblastOutcome::NotInstalled)
    throw Unfit("CLBlast is not installed (Debian: libclblast1)");
  if (outcome == blas::ClblastOutcome::DoesNotFit)
    throw Unfit("CLBlast's scratch does not fit in the device's memory");
}

} // namespace cuport::bench

// The linker's --wrap sends the kernels' launches through here.
extern "C" {
decltype(cudaLaunchKernel) __real_cudaLaunchKernel;

cudaError_t __wrap_cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                    size_t shared_bytes, cudaStream_t stream) {
  if (cuport::bench::watched) cuport::bench::watched->kernels.insert(kernel);
  return __real_cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}
}
