// What `cuport bench` and its workers say to each other: lines of a kind and named fields.
//
//   time<TAB>variant=naive<TAB>runs=8          ok<TAB>seconds=0.0012
//
// A request gets any number of lines, and then one whose kind is an outcome. server.h lists the
// requests. Both ends come from one build, so this has no version.
#pragma once

#include "bench/results/results.h"

namespace cuport::bench {

struct Message {
  std::string kind;
  Pairs fields;

  Message& with(std::string name, std::string value);
  Message& with(std::string name, double value);
  Message& with_all(const std::string& prefix, const Pairs& pairs);

  std::string text(std::string_view name) const { return value_of(fields, name); }
  double number(std::string_view name) const; // Zero if it is missing.
  std::vector<std::string> texts(std::string_view name) const;
  Pairs all(std::string_view prefix) const; // With the prefix taken off.

  // "ok", "wrong", "skipped" or "failed", as in the results. "refused" is for a broken input file.
  bool is_outcome() const;
};

std::string to_line(const Message& message); // With its line feed.
Message from_line(std::string_view line);    // Without it.

Message message_of(const Device& device);
Device device_of(const Message& message);
Message message_of(const Work& work);
Work work_of(const Message& message);

} // namespace cuport::bench
