// Calls a function in a copy of this process. That is for work that may crash, or that starts a
// driver, which never lets go of its threads or of the device's memory.
//
//   ForkedCall<int> call([] { return count_devices(); });
//   if (const std::optional<int> count = call.result()) ...
#pragma once

#include "support/encoding.h"
#include "support/process.h"

namespace cuport::support {

// No other thread may hold a lock when it is made. `Result` is anything that encode() takes.
template <class Result> class ForkedCall {
public:
  explicit ForkedCall(const std::function<Result()>& function)
      : process_([&] { file_.write(answer_of(function), "a file in memory"); }) {}

  // Waits. Empty if the process ended early, and status() then says how. If the function threw,
  // this throws std::runtime_error with the same message.
  std::optional<Result> result() {
    if (!status().ok()) return std::nullopt;
    auto [result, error] = decode<Answer>(file_.read_from_start("a file in memory"));
    if (!result) throw std::runtime_error(error);
    return std::move(result);
  }
  ExitStatus status() { return process_.wait(); }
  const Process& process() const { return process_; }

private:
  using Answer = std::pair<std::optional<Result>, std::string>;

  static std::string answer_of(const std::function<Result()>& function) {
    try {
      return encode(Answer(function(), ""));
    } catch (const std::exception& error) {
      return encode(Answer(std::nullopt, error.what()));
    }
  }

  Descriptor file_ = memory_file();
  Process process_;
};

} // namespace cuport::support
