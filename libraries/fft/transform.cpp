#include "libraries/fft/transform.h"

#include "module/library.h"
#include "module/serialize.h"
#include "support/never_destroyed.h"

namespace cuport::fft {
namespace {

constexpr const char* kEntry = "vkfft";

// "__global float2* inputs" or "PushConsts consts"
module::Parameter parameter_of(std::string_view text, const Step& step, std::size_t index) {
  text.remove_prefix(text.find_first_not_of(' '));
  const std::size_t name = text.find_last_of(" *") + 1;
  const bool is_memory = index < step.memories.size();
  return {.kind = is_memory ? module::ParameterKind::Pointer : module::ParameterKind::Value,
          .name = std::string(text.substr(name)),
          .type = std::string(text.substr(0, text.find_last_not_of(' ', name - 1) + 1)),
          .size = static_cast<std::uint32_t>(is_memory ? sizeof(void*) : step.constants.size()),
          .is_written = index == 1};
}

// A source ends with its only kernel: "__kernel ATTRIBUTE void NAME (PARAMETERS) { BODY }".
module::Form form_of(const std::string& source, const Step& step) {
  const auto find = [&](const char* text, std::size_t from) {
    const std::size_t place = source.find(text, from);
    if (place == std::string::npos) throw std::runtime_error("VkFFT's kernel has an unknown form");
    return place;
  };
  const std::size_t kernel = find("__kernel ", 0), result = find(" void ", kernel);
  const std::size_t open = find("(", result), close = find(")", open), body = find("{", close) + 1;
  const std::size_t attribute = find(" ", kernel) + 1;
  module::Form form = {.preamble = source.substr(0, kernel),
                       .attributes = source.substr(attribute, result - attribute),
                       .body = source.substr(body, source.rfind('}') - body),
                       .reads_block_index = true};
  for (std::size_t at = open + 1; at < close;) {
    const std::size_t end = std::min(source.find(',', at), close);
    form.parameters.push_back(
        parameter_of(std::string_view(source).substr(at, end - at), step, form.parameters.size()));
    at = end + 1;
  }
  if (form.parameters.size() != step.memories.size() + !step.constants.empty())
    throw std::runtime_error("VkFFT's kernel has unknown parameters");
  return form;
}

// Plans come and go, and programs make the same ones again, so their kernels stay.
class GeneratedKernels {
public:
  const Stub& of(const std::string& source, const Step& step) {
    const std::lock_guard lock(mutex_);
    if (const auto known = by_source_.find(source); known != by_source_.end())
      return known->second.stub;
    const std::string file = module::library_source("cufft", "vkFFT.h");
    const module::Kernel kernel = {.symbol = kEntry,
                                   .source_name = kEntry,
                                   .entry = kEntry,
                                   .file = file,
                                   .forms = {form_of(source, step)},
                                   .max_threads_per_block =
                                       step.block[0] * step.block[1] * step.block[2],
                                   .needs_doubles = source.find("double2") != std::string::npos};
    Entry& entry = by_source_[source];
    entry.image = module::serialize({.source_file = file, .kernels = {kernel}});
    return entry.stub = {entry.image.data(), kEntry};
  }

private:
  struct Entry {
    std::string image;
    Stub stub;
  };

  std::mutex mutex_;
  std::map<std::string, Entry> by_source_;
};

} // namespace

void Transform::prepare(Session& session) {
  kernels_.resize(recipe_.sources.size());
  for (const Recipe::Table& table : recipe_.tables) tables_.emplace_back(table.bytes);
  const auto add_kernel = [&](const Step& step) {
    kernels_[step.source] =
        &support::never_destroyed<GeneratedKernels>().of(recipe_.sources[step.source], step);
  };
  if (!recipe_.setup.empty()) {
    Work work(session, "cufftPlan", Work::Mode::Real, kLabel);
    for (const auto& [step, table, content] : recipe_.setup) {
      if (content.empty()) {
        add_kernel(step);
        launch(work, step, memories_of(step, {}));
      } else {
        work.copy(tables_[table - kFirstTable].as<void>(), content.data(), content.size());
      }
    }
    work.wait();
  }
  Work rehearsal(session, "cufftPlan", Work::Mode::Rehearsal);
  for (const std::vector<Step>* steps : {&recipe_.forward, &recipe_.inverse}) {
    for (const Step& step : *steps) {
      add_kernel(step);
      launch(rehearsal, step, memories_of(step, {}));
    }
  }
  for (std::size_t i = 0; i < tables_.size(); ++i)
    if (recipe_.tables[i].is_temporary) tables_[i] = {};
  recipe_.setup.clear();
  recipe_.sources.clear();
}

std::vector<void*> Transform::memories_of(const Step& step,
                                          std::array<void*, kFirstTable> given) const {
  std::vector<void*> memories;
  for (const std::size_t number : step.memories)
    memories.push_back(number < kFirstTable ? given[number]
                                            : tables_[number - kFirstTable].as<void>());
  return memories;
}

void Transform::launch(Work& work, const Step& step, std::vector<void*> memories) const {
  std::vector<void*> arguments;
  for (void*& memory : memories) arguments.push_back(static_cast<void*>(&memory));
  arguments.push_back(const_cast<char*>(step.constants.data()));
  work.launch_stub(kernels_[step.source], {step.grid[0], step.grid[1], step.grid[2]},
                   {step.block[0], step.block[1], step.block[2]}, arguments.data());
}

void Transform::run(Work& work, bool is_inverse, const void* first_input, void* complex_data,
                    void* real_data, void* work_area) const {
  const std::vector<Step>& steps = is_inverse ? recipe_.inverse : recipe_.forward;
  for (const Step& step : steps) {
    std::vector<void*> memories = memories_of(step, {complex_data, real_data, work_area});
    if (first_input && &step == steps.data()) memories[0] = const_cast<void*>(first_input);
    launch(work, step, std::move(memories));
  }
}

} // namespace cuport::fft
