// The worker of `cuport verify`: a program on the shim that launches whatever it is told to.
#include "module/serialize.h"
#include "runtime_shim/include/cuport/tools/registration.h"
#include "runtime_shim/interop/tools.h"
#include "verify/replay/worker/routines.h"
#include "verify/replay/worker/texture.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cuport/device_services.h>

#include <deque>
#include <map>
#include <set>

namespace cuport::replay {
namespace {

using recording::Hash;

class Server {
public:
  explicit Server(support::Channel& channel) : channel_(channel) {}

  [[noreturn]] void serve() {
    interop::collect_printed(printed_);
    answer([] {
      cudaDeviceProp properties{};
      check(cudaGetDeviceProperties(&properties, 0), "open a device");
      // The original's messages fitted its buffer, whose size is not recorded.
      cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 64 << 20);
      return std::string(properties.name);
    });
    for (;;) {
      switch (channel_.receive<Verb>()) {
      case Verb::Load: load(channel_.receive<Load>()); break;
      case Verb::Place:
        answer([&] { return place(channel_.receive<Place>()); });
        channel_.send(placed_);
        break;
      case Verb::Write: write(channel_.receive<Write>()); break;
      case Verb::Run:
        answer([&] { return run(channel_.receive<Run>()); });
        channel_.send(Printed{std::exchange(printed_, {})});
        break;
      case Verb::Read: read(channel_.receive<Read>()); break;
      }
    }
  }

private:
  void answer(const auto& work) {
    try {
      channel_.send(Status{Outcome::Done, work()});
    } catch (const CallFailed& failure) {
      channel_.send(Status{failure.outcome, failure.what()});
    }
  }

  void load(Load request) {
    const std::string& image = images_.emplace_back(std::move(request.module));
    const module::Module module = module::deserialize(image);
    api::ImageWrapper wrapper{.image = image.data()};
    void** unit = __cudaRegisterFatBinary(&wrapper);
    // Any address will do for a kernel's stub.
    __cudaRegisterFunction(unit, &image, "", module.kernels.at(0).symbol.c_str());
    for (const module::VariableUse& use : module.kernels[0].memory.variables)
      if (module.variables.at(use.variable).symbol == CUPORT_GRID_BARRIER_SYMBOL)
        with_grid_barriers_.insert(&image);
    // A recording does not hold the original's limit.
    if (module.kernels[0].recurses) cudaDeviceSetLimit(cudaLimitStackSize, 16 << 10);
    std::vector<Shadow>& shadows = shadows_[request.family];
    shadows.resize(module.variables.size());
    for (std::size_t i = 0; i < shadows.size(); ++i)
      __cudaRegisterVar(unit, &shadows[i], "", module.variables[i].symbol.c_str());
  }

  std::string place(const Place& request) {
    const auto shadow = [&](std::optional<std::uint32_t> variable) {
      return variable ? &shadows_.at(request.family).at(*variable) : nullptr;
    };
    textures_.clear();
    placed_ = {};
    // What is not wanted again goes before anything is allocated.
    std::map<std::uint64_t, std::unique_ptr<Memory>> old;
    for (std::unique_ptr<Memory>& memory : blocks_)
      if (memory && memory->is_plain()) old[memory->allocation().address] = std::move(memory);
    blocks_.clear();
    for (const Block& block : request.blocks) {
      std::unique_ptr<Memory>& known = old[block.allocation.address];
      const bool is_kept = known && !block.variable && known->allocation() == block.allocation;
      blocks_.push_back(is_kept ? std::move(known) : nullptr);
      placed_.is_kept.push_back(is_kept ? 1 : 0);
    }
    old.clear();
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      if (!blocks_[i])
        blocks_[i] =
            std::make_unique<Memory>(request.blocks[i], shadow(request.blocks[i].variable));
      placed_.addresses.push_back(reinterpret_cast<std::uintptr_t>(blocks_[i]->start()));
    }
    for (const auto& [texture, block, variable] : request.textures)
      placed_.handles.push_back(
          textures_.emplace_back(texture, *blocks_.at(block), shadow(variable)).handle());
    return "";
  }

  void write(const Write& request) {
    Memory& memory = *blocks_.at(request.block);
    const std::span bytes(chunk_.data(), memory.chunk_size(request.chunk));
    channel_.receive_bytes(bytes);
    memory.write(request.chunk, bytes);
  }

  std::string run(Run request) {
    std::vector<void*> arguments;
    arguments.reserve(request.arguments.size());
    for (std::string& argument : request.arguments) arguments.push_back(argument.data());
    for (const auto& memory : blocks_) memory->copy_array(cudaMemcpyHostToDevice);
    const auto& [grid, block, shared_bytes, cooperative] = request.configuration;
    if (request.routine.empty()) {
      const void* stub = &images_.at(request.unit);
      // The original may have asked for more than the default. The launch tells if there is none.
      cudaFuncSetAttribute(stub, cudaFuncAttributeMaxDynamicSharedMemorySize,
                           static_cast<int>(shared_bytes));
      const auto launch = cooperative || with_grid_barriers_.contains(stub)
                              ? cudaLaunchCooperativeKernel
                              : cudaLaunchKernel;
      check(launch(stub, {grid[0], grid[1], grid[2]}, {block[0], block[1], block[2]},
                   arguments.data(), shared_bytes, nullptr),
            "launch it");
    } else {
      call_routine(request, arguments.data());
    }
    if (const cudaError_t error = cudaDeviceSynchronize())
      throw CallFailed(Outcome::Faulted, std::string("it failed: ") + cudaGetErrorString(error));
    for (const auto& memory : blocks_) memory->copy_array(cudaMemcpyDeviceToHost);
    return "";
  }

  void read(const Read& request) {
    Memory& memory = *blocks_.at(request.block);
    for (std::size_t chunk = 0; chunk < request.sent.size(); ++chunk) {
      const std::span bytes(chunk_.data(), memory.chunk_size(chunk));
      memory.read(chunk, bytes);
      const Hash hash = Hash::of(bytes);
      channel_.send(hash);
      if (hash != request.sent[chunk] && hash != request.expected.at(chunk))
        channel_.send_bytes(bytes);
    }
    channel_.send(memory.strays());
  }

  support::Channel& channel_;
  std::deque<std::string> images_;
  std::set<const void*> with_grid_barriers_;
  std::map<std::uint32_t, std::vector<Shadow>> shadows_;
  std::vector<std::unique_ptr<Memory>> blocks_;
  std::deque<Texture> textures_;
  Placed placed_;
  std::vector<log::Message> printed_;
  recording::Bytes chunk_ = recording::Bytes(recording::kChunkSize);
};

} // namespace
} // namespace cuport::replay

int main() {
  using namespace cuport::replay;
  // A kernel that hangs must not outlive the command, nor one that crashes leave a core file.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit none = {0, 0};
  setrlimit(RLIMIT_CORE, &none);
  setenv("CUDA_MODULE_LOADING", "LAZY", 1); // Only the recorded kernels are launched.
  try {
    cuport::support::Channel channel{cuport::support::Descriptor(cuport::support::kWorkerSocket)};
    Server(channel).serve();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
  _exit(2);
}
