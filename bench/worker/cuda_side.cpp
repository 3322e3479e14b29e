// The side that runs nvcc's kernels through NVIDIA's runtime. It is built only where the CUDA
// Toolkit is, and starts without a driver or cuBLAS, to say that they are missing.
#include "bench/machine/host.h"
#include "bench/machine/sensors.h"
#include "bench/worker/gemm_call.h"
#include "bench/worker/side.h"
#include "bench/workloads/libraries.h"
#include "support/environment.h"
#include "support/forward.h"
#include "support/shared_library.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <cstdlib>
#include <cstring>
#include <fstream>

namespace cuport::bench {
namespace {

support::SharedLibrary load(const std::string& library, int version) {
  const std::string name = library + ".so." + std::to_string(version);
  for (const char* folder : {"", CUPORT_CUDA_LIBRARIES "/", "/usr/local/cuda/lib64/"})
    if (const support::SharedLibrary found(folder + name); found) return found;
  throw Unfit(name + " was not found");
}

void* find(const support::SharedLibrary& library, const std::string& owner, const char* symbol) {
  if (void* address = library.find(symbol)) return address;
  throw std::runtime_error(owner + " has no " + symbol);
}

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

// "580.178.04 (CUDA 13.0)"
std::string driver_text() {
  int version = 0;
  cudaDriverGetVersion(&version);
  std::string release;
  std::ifstream("/sys/module/nvidia/version") >> release;
  const std::string cuda = "CUDA " + version_text(version);
  return release.empty() ? cuda : release + " (" + cuda + ")";
}

std::string why_no_device(cudaError_t status) {
  int version = 0;
  cudaDriverGetVersion(&version);
  if (version == 0) return "NVIDIA's driver is not installed";
  if (status == cudaErrorInsufficientDriver)
    return "NVIDIA's driver is for CUDA " + version_text(version) + ", and the kernels need " +
           version_text(CUDART_VERSION);
  return cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status);
}

bool is_set(const char* variable) { return std::atoi(support::variable(variable).c_str()) != 0; }

// The driver runs an earlier card's machine code where it can, and that for 8.0 has only half the
// FP32 rate of an 8.6 or 8.9. Where it cannot, it compiles the PTX for the card.
bool runs_another_cards_code() {
  int ordinal = 0;
  cudaDeviceProp card = {};
  if (cudaGetDevice(&ordinal) || cudaGetDeviceProperties(&card, ordinal)) return false;
  for (int minor = card.minor; minor >= 0; --minor)
    if (std::strstr(kKernelBuild.flags,
                    ("code=sm_" + std::to_string(10 * card.major + minor) + ' ').c_str()))
      return minor != card.minor;
  return false;
}

void* cublas_symbol(const char* symbol) {
  static const support::SharedLibrary library = load("libcublas", CUBLAS_VER_MAJOR);
  return find(library, "cuBLAS", symbol);
}

void check_cublas(cublasStatus_t status, const char* call) {
  if (status == CUBLAS_STATUS_ALLOC_FAILED) throw Unfit("cuBLAS does not fit in memory");
  if (status == CUBLAS_STATUS_NOT_SUPPORTED || status == CUBLAS_STATUS_ARCH_MISMATCH)
    throw Unfit("cuBLAS has no such product on this card");
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(std::string(call) + " failed with status " + std::to_string(status));
}

cublasHandle_t cublas_handle() {
  static cublasHandle_t handle = nullptr;
  if (!handle) check_cublas(CUPORT_IMPORT(cublas_symbol, cublasCreate_v2)(&handle), "cublasCreate");
  return handle;
}

} // namespace

std::vector<Device> visible_devices() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) throw Unfit(why_no_device(status));
  std::vector<Device> devices;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    cudaDeviceProp found = {};
    if (const cudaError_t error = cudaGetDeviceProperties(&found, ordinal))
      throw Unfit(cudaGetErrorString(error));
    const PciAddress address = {static_cast<unsigned>(found.pciDomainID),
                                static_cast<unsigned>(found.pciBusID),
                                static_cast<unsigned>(found.pciDeviceID)};
    devices.push_back({found.name, "gpu", "CUDA", driver_text(), uuid_text(found.uuid.bytes),
                       to_string(address), found.multiProcessorCount,
                       static_cast<double>(found.totalGlobalMem)});
  }
  return devices;
}

std::vector<std::string> side_labels() {
  std::vector<std::string> labels;
  if (runs_another_cards_code()) labels.emplace_back("built for an earlier card");
  if (is_set("CUDA_LAUNCH_BLOCKING")) labels.emplace_back("blocking launches");
  if (is_set("NVIDIA_TF32_OVERRIDE")) labels.emplace_back("TF32 in cuBLAS");
  if (is_set("CUBLAS_EMULATE_SINGLE_PRECISION")) labels.emplace_back("emulated FP32 in cuBLAS");
  return labels;
}

// nvcc's kernels are the measure of what is like for like.
LaunchLabels::LaunchLabels() = default;
LaunchLabels::~LaunchLabels() = default;
std::vector<std::string> LaunchLabels::all() const { return {}; }

// A row-major C = A B is the column-major product of the same arrays, the other way round. The
// default math mode keeps to true FP32.
void cublas_sgemm(int m, int n, int k, const float* a, const float* b, float* c) {
  const auto sgemm = CUPORT_IMPORT(cublas_symbol, cublasSgemm_v2);
  const float one = 1, zero = 0;
  check_cublas(
      sgemm(cublas_handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n),
      "cublasSgemm");
}

void cublas_hgemm(int m, int n, int k, const void* a, const void* b, float* c) {
  const auto gemm = CUPORT_IMPORT(cublas_symbol, cublasSgemmEx);
  const float one = 1, zero = 0;
  check_cublas(gemm(cublas_handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, CUDA_R_16F, n, a,
                    CUDA_R_16F, k, &zero, c, CUDA_R_32F, n),
               "cublasSgemmEx");
}

void cublas_gemm(GemmType type, int m, int n, int k, const void* a, const void* b, void* c) {
  static const auto gemm = reinterpret_cast<GemmEx>(cublas_symbol("cublasGemmEx"));
  check_cublas(call_gemm(gemm, cublas_handle(), type, m, n, k, a, b, c), "cublasGemmEx");
}

blas::MatrixLoop matrix_loop(const std::string&, std::uint64_t) { return {}; }

void clblast_sgemm(int, int, int, const float*, const float*, float*) {
  throw Unfit("CLBlast runs on OpenCL");
}

} // namespace cuport::bench

// A toolkit may be installed without cuSPARSE, and cusparseSpMV_preprocess came with CUDA 12.4.
#if __has_include(<cusparse.h>) && CUDART_VERSION >= 12040
#include <cusparse.h>

static void* cusparse_symbol(const char* symbol) {
  static const auto library = cuport::bench::load("libcusparse", CUSPARSE_VER_MAJOR);
  return cuport::bench::find(library, "cuSPARSE", symbol);
}
#define CUPORT_CUSPARSE(function) CUPORT_IMPORT(cusparse_symbol, function)
#include "bench/worker/cusparse_product.h"

std::function<void()> cuport::bench::prepare_cusparse_spmv(const SparseOperands& operands) {
  return CusparseProduct::prepare(operands);
}
#else
std::function<void()> cuport::bench::prepare_cusparse_spmv(const SparseOperands&) {
  throw Unfit("cuport was built without the cuSPARSE of CUDA 12.4 or later");
}
#endif
