// One launch through the driver, in any of its forms, from the entry of the call to its exit.
#pragma once

#include "verify/capture/recorder.h"
#include "verify/cuda/output_tap.h"

#include <cupti.h>

namespace cuport::cuda {

constexpr const char* kInGraph = "it was made while a graph was being captured";

// The driver's functions that start kernels, by their names without any "_v2" or "_ptsz".
bool is_launch(std::string_view name);

class WatchedLaunch {
public:
  WatchedLaunch(capture::Recorder& recorder, std::string_view name, const CUpti_CallbackData& call);
  void end(CUresult result);

private:
  bool parse(std::string_view name, const void* parameters);
  void launch_again();
  bool redirect(const capture::PrivateCopy& copy);

  CUfunction function_ = nullptr;
  recording::Configuration configuration_;
  void** arguments_ = nullptr;
  void** extra_ = nullptr;
  std::vector<void*> addresses_;         // Of the arguments, however they were given.
  std::vector<recording::Bytes> values_; // Their copies, which reruns are given.
  bool may_repeat_ = true;
  std::optional<capture::Capture> capture_;
  std::optional<OutputTap> tap_;
};

} // namespace cuport::cuda
