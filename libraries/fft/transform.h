// A recipe of the generator's, made ready to run.
#pragma once

#include "libraries/common/work.h"
#include "libraries/fft/generator.h"

namespace cuport::fft {

using namespace libraries;

constexpr const char* kLabel = "VkFFT";

class Transform {
public:
  explicit Transform(Recipe recipe) : recipe_(std::move(recipe)) {}

  std::size_t work_bytes() const { return recipe_.work_bytes; }

  // Builds the kernels and fills the tables. Waits.
  void prepare(Session& session);

  // `first_input`, unless it is null, is read in place of the complex data by the first kernel.
  void run(Work& work, bool is_inverse, const void* first_input, void* complex_data,
           void* real_data, void* work_area) const;

private:
  void launch(Work& work, const Step& step, std::vector<void*> memories) const;
  std::vector<void*> memories_of(const Step& step, std::array<void*, kFirstTable> given) const;

  Recipe recipe_;
  std::vector<const Stub*> kernels_; // For each source that a step has.
  std::vector<DeviceMemory> tables_;
};

} // namespace cuport::fft
