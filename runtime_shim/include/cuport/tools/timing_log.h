// What a timed program tells `cuport bench`. The shim writes it for a ported program, and a library
// that follows CUPTI for the original.
//
// Each process appends "begin" as it starts timing, and its totals and "end" as it exits. A line is
// a word and its fields, with tabs between. bench/user_program/run_log.h reads it.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace cuport::timing {

constexpr const char* kLogVariable = "CUPORT_TIMING_LOG";
constexpr const char* kLibraryVariable = "CUPORT_TIMING_LIBRARY"; // See watch_other_libraries.
constexpr std::string_view kBegin = "begin\t1\n";                 // With the format's version.

enum class Kind : std::uint8_t { Kernel, Routine, Transfers };
constexpr std::array<std::string_view, 3> kKindNames = {"kernel", "routine", "transfers"};

struct Total {
  std::uint64_t calls = 0;
  std::uint64_t nanoseconds = 0; // On the device, from each command's start to its end.
  std::uint64_t shapes = 0;      // The sum of shape_number over the launches.
  std::uint64_t build_nanoseconds = 0;
  std::set<std::string> labels; // What is not like for like.
};

// By kind and symbol. Transfers have no symbol, and their labels are those of the whole run.
using Totals = std::map<std::pair<Kind, std::string>, Total>;

// Of the grid and then the block. Sums of these tell whether two runs launched alike.
inline std::uint64_t shape_number(const std::array<std::uint64_t, 6>& sizes) {
  std::uint64_t number = 0;
  for (const std::uint64_t size : sizes) {
    number = (number + size) * 0x9E3779B97F4A7C15;
    number ^= number >> 32;
  }
  return number;
}

inline std::string lines_of(const Totals& totals) {
  std::string text;
  for (const auto& [key, total] : totals) {
    text.append(kKindNames[static_cast<std::size_t>(key.first)]).append("\t") += key.second;
    for (const std::uint64_t number :
         {total.calls, total.nanoseconds, total.shapes, total.build_nanoseconds})
      text.append("\t") += std::to_string(number);
    for (const std::string& label : total.labels) text.append("\t") += label;
    text += '\n';
  }
  return text;
}

// In one write, so that processes do not mix their lines. A failure shows as a missing "end".
inline void append_to_log(const std::string& path, std::string_view text) {
  const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0) return;
  [[maybe_unused]] const ssize_t written = write(file, text.data(), text.size());
  close(file);
}

} // namespace cuport::timing
