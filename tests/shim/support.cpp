#include "tests/shim/support.h"

#include "module/architecture.h"
#include "module/serialize.h"
#include "runtime_shim/include/cuport/tools/registration.h"
#include "support/never_destroyed.h"

#include <cstdlib>
#include <list>
#include <numeric>
#include <thread>

namespace cuport::test {
namespace {

std::vector<std::string> symbols_of(const module::Module& module) {
  std::vector<std::string> symbols;
  for (const module::Variable& variable : module.variables) symbols.push_back(variable.symbol);
  return symbols;
}

void wait_until(const std::atomic<bool>& flag) {
  while (!flag) std::this_thread::sleep_for(std::chrono::microseconds(100));
}

} // namespace

module::Parameter pointer(const std::string& name, bool is_written) {
  return {.kind = module::ParameterKind::Pointer,
          .name = name,
          .type = is_written ? "__global int*" : "__global const int*",
          .size = 8,
          .may_restrict = true,
          .is_written = is_written};
}

module::Parameter integer(const std::string& name) {
  return {.name = name, .type = "int", .size = 4, .is_integer = true};
}

module::Parameter trailing(module::ParameterKind kind, const std::string& type,
                           const std::string& name, std::uint32_t index) {
  return {.kind = kind, .name = name, .type = type, .index = index};
}

module::Module module_of(std::vector<module::Parameter> parameters, const std::string& body) {
  module::Form form{.parameters = std::move(parameters),
                    .body = "const int i = get_global_id(0);\n" + body};
  module::Kernel kernel{"k", "sample", "k", "sample.cu", 7, "", {std::move(form)}};
  module::Module module{.source_file = "sample.cu", .kernels = {std::move(kernel)}};
  module.architecture = module::kDefaultArchitecture;
  return module;
}

Kernel::Kernel(const module::Module& module)
    : Kernel(module::serialize(module), symbols_of(module)) {}

// The image's first bytes lend their addresses to the stub and the shadows.
Kernel::Kernel(const std::string& image, const std::vector<std::string>& variables)
    : stub_(support::never_destroyed<std::list<std::string>>().emplace_back(image).data()) {
  api::ImageWrapper wrapper{0x466243B1, 1, stub_, nullptr};
  void** const unit = __cudaRegisterFatBinary(&wrapper);
  __cudaRegisterFunction(unit, stub(), "k", "k");
  for (std::size_t index = 0; index < variables.size(); ++index)
    __cudaRegisterVar(unit, symbol(index), nullptr, variables[index].c_str());
  __cudaRegisterFatBinaryEnd(unit);
}

const Kernel& double_and_add() {
  static const Kernel kernel(
      module_of({pointer("data"), integer("term")}, "data[i] = data[i] * 2 + term;"));
  return kernel;
}

Ints counting(std::size_t count, int first) {
  Ints values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

int* upload(const Ints& values) {
  int* device = nullptr;
  EXPECT_OK(cudaMalloc(&device, values.size() * sizeof(int)));
  EXPECT_OK(cudaMemcpy(device, values.data(), values.size() * sizeof(int), cudaMemcpyHostToDevice));
  return device;
}

Ints download(const int* device, std::size_t count) {
  Ints values(count, -1);
  EXPECT_OK(cudaMemcpy(values.data(), device, count * sizeof(int), cudaMemcpyDeviceToHost));
  return values;
}

bool memory_is(const std::string& choice) {
  const char* value = std::getenv("CUPORT_MEMORY");
  return value && value == choice;
}

Gate::Gate(cudaStream_t stream) {
  const cudaHostFn_t hold = [](void* self) {
    wait_until(static_cast<Gate*>(self)->is_open_);
    static_cast<Gate*>(self)->has_passed_ = true;
  };
  if (cudaLaunchHostFunc(stream, hold, this) != cudaSuccess) {
    ADD_FAILURE() << "the stream could not be held up";
    has_passed_ = true;
  }
}

Gate::~Gate() {
  open();
  wait_until(has_passed_);
}

void Gate::open() { is_open_ = true; }

void Shim::TearDown() {
  int count = 0;
  ASSERT_OK(cudaGetDeviceCount(&count));
  while (count-- > 0) {
    EXPECT_OK(cudaSetDevice(count));
    EXPECT_OK(cudaDeviceReset());
  }
}

} // namespace cuport::test
