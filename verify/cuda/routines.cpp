#include "verify/cuda/routines.h"

#include "verify/cuda/driver.h"
#include "verify/cuda/gpu.h"
#include "verify/cuda/launch.h"
#include "verify/cuda/resources.h"

namespace cuport::cuda {

int watch_routine(const libraries::Routine& routine, const void* const* arguments,
                  const std::function<std::optional<recording::BlasState>()>& state,
                  const std::function<int()>& call, const FindMarks& marks) {
  capture::Recorder* recorder = capture::Recorder::of_process();
  if (!recorder || Unwatched::now()) return call();
  const Unwatched its_kernels;
  const auto handle_state = state();
  if (!handle_state) return call();
  if (!process().is_followed) {
    recorder->fail("NVIDIA's driver did not start the recorder; it may not load such libraries");
    return call();
  }
  const auto lock = recorder->exclude_others();
  Gpu& gpu = Gpu::instance();
  if (process().graph_captures > 0) {
    recorder->skip(gpu,
                   gpu.kernels.intern({recording::CalleeKind::Other, std::string(routine.symbol)}),
                   kInGraph);
    return call();
  }
  gpu.module = nullptr;
  capture::Capture capture = recorder->begin(gpu, routine, arguments, *handle_state);
  const int status = call();
  if (status == 0)
    capture.finish(
        {.marks = marks && capture.is_recording() ? marks() : std::vector<recording::Mark>()});
  else
    capture.retract("status " + std::to_string(status));
  return status;
}

int watch_stage(const char* /*name*/, const std::function<int()>& call) {
  const Unwatched its_kernels;
  return call();
}

} // namespace cuport::cuda
