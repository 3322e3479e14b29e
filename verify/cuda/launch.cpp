#include "verify/cuda/launch.h"

#include "verify/capture/private_copy.h"
#include "verify/cuda/driver.h"
#include "verify/cuda/gpu.h"
#include "verify/cuda/resources.h"

#include <algorithm>

namespace cuport::cuda {
namespace {

recording::Configuration configuration_of(const auto& p) {
  return {{p.gridDimX, p.gridDimY, p.gridDimZ},
          {p.blockDimX, p.blockDimY, p.blockDimZ},
          p.sharedMemBytes};
}

// `extra` is pairs of a key and a value, one of which is a buffer with all the arguments.
std::byte* argument_buffer(void** extra) {
  for (; extra && *extra != CU_LAUNCH_PARAM_END; extra += 2)
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER) return static_cast<std::byte*>(extra[1]);
  return nullptr;
}

} // namespace

bool is_launch(std::string_view name) {
  return (name.starts_with("cuLaunch") && name != "cuLaunchHostFunc") || name == "cuGraphLaunch";
}

// The "_ptsz" form of a call has the same parameters as the plain one.
bool WatchedLaunch::parse(std::string_view name, const void* parameters) {
  if (name == "cuLaunchKernel") {
    const auto& p = *static_cast<const cuLaunchKernel_params*>(parameters);
    std::tie(function_, arguments_, extra_) = std::tuple(p.f, p.kernelParams, p.extra);
    configuration_ = configuration_of(p);
  } else if (name == "cuLaunchCooperativeKernel") {
    const auto& p = *static_cast<const cuLaunchCooperativeKernel_params*>(parameters);
    std::tie(function_, arguments_) = std::tuple(p.f, p.kernelParams);
    configuration_ = configuration_of(p);
    configuration_.cooperative = true;
  } else if (name == "cuLaunchKernelEx") {
    const auto& p = *static_cast<const cuLaunchKernelEx_params*>(parameters);
    if (!p.config) return false;
    std::tie(function_, arguments_, extra_) = std::tuple(p.f, p.kernelParams, p.extra);
    configuration_ = configuration_of(*p.config);
    for (const CUlaunchAttribute& attribute : std::span(p.config->attrs, p.config->numAttrs)) {
      if (attribute.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE)
        configuration_.cooperative = attribute.value.cooperative;
      else
        may_repeat_ = false;
    }
  }
  return function_ != nullptr;
}

WatchedLaunch::WatchedLaunch(capture::Recorder& recorder, std::string_view name,
                             const CUpti_CallbackData& call) {
  const auto lock = recorder.exclude_others();
  Gpu& gpu = Gpu::instance();
  const auto skip = [&](std::string symbol, const char* reason) {
    recorder.skip(gpu, gpu.kernels.intern({recording::CalleeKind::Other, std::move(symbol)}),
                  reason);
  };
  if (!parse(name, call.functionParams)) {
    skip(std::string(name), name == "cuGraphLaunch" ? "the kernels in a graph are not recorded"
                                                    : "this form of launch is not recorded");
    return;
  }
  // Waiting for the device, or loading a module, would spoil the capture.
  if (process().graph_captures > 0) {
    skip(call.symbolName ? call.symbolName : "an unknown kernel", kInGraph);
    return;
  }
  const KernelFacts& kernel = gpu.kernels.find(call.context, function_, call.symbolName);
  if (kernel.library == "libcurand") {
    recorder.note("what cuRAND's host functions generate is not compared");
    return;
  }
  std::byte* buffer = argument_buffer(extra_);
  if (!kernel.problem.empty() || (!arguments_ && !buffer && !kernel.parameters.empty())) {
    recorder.skip(gpu, kernel.callee,
                  kernel.problem.empty() ? "it was given no arguments" : kernel.problem);
    return;
  }
  capture::Call request = {kernel.callee, configuration_};
  for (const auto& [offset, size] : kernel.parameters) {
    addresses_.push_back(arguments_ ? arguments_[addresses_.size()] : buffer + offset);
    request.arguments.emplace_back(static_cast<const std::byte*>(addresses_.back()), size);
  }
  may_repeat_ &= kernel.may_repeat;
  gpu.module = kernel.module;
  capture_.emplace(recorder.begin(gpu, request));
  if (!capture_->is_recording()) return;
  for (const auto bytes : request.arguments) values_.emplace_back(bytes.begin(), bytes.end());
  for (std::size_t i = 0; i < values_.size(); ++i) addresses_[i] = values_[i].data();
  if (kernel.may_print) tap_.emplace();
}

// The address of a managed variable is part of the kernel's code.
bool WatchedLaunch::redirect(const capture::PrivateCopy& copy) {
  for (recording::Bytes& value : values_) copy.move_argument(value);
  return std::ranges::all_of(Gpu::instance().module->variables, [&](const auto& variable) {
    return copy.moved(variable.address) == variable.address;
  });
}

// All streams are idle by now, so the default one does as well as the launch's own.
void WatchedLaunch::launch_again() {
  const auto& [grid, block, shared, cooperative] = configuration_;
  require(cooperative ? CUPORT_DRIVER(cuLaunchCooperativeKernel)(
                            function_, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                            shared, nullptr, addresses_.data())
                      : CUPORT_DRIVER(cuLaunchKernel)(function_, grid[0], grid[1], grid[2],
                                                      block[0], block[1], block[2], shared, nullptr,
                                                      addresses_.data(), nullptr),
          "launch a kernel again");
}

void WatchedLaunch::end(CUresult result) {
  if (!capture_) return;
  if (result != CUDA_SUCCESS) return capture_->retract(name_of(result));
  if (!capture_->is_recording()) return;
  std::optional<std::vector<std::string>> printed(std::in_place);
  if (tap_) {
    CUPORT_DRIVER(cuCtxSynchronize)(); // A fault stays, for the recorder to find.
    const std::optional<std::string> text = tap_->close();
    if (!text) printed.reset();
    if (text && !text->empty()) printed->push_back(*text);
  }
  capture::Findings findings = {.printed = [&] { return printed; }};
  if (may_repeat_ && printed && printed->empty()) {
    constexpr std::size_t kRepeats = 2;
    findings.repeat = [this] { launch_again(); };
    findings.redirect = [this](const capture::PrivateCopy& copy) { return redirect(copy); };
    findings.reruns.assign(kRepeats,
                           {{recording::Variation::Repeat, "on the GPU"}, findings.repeat});
  }
  capture_->finish(findings);
}

} // namespace cuport::cuda
