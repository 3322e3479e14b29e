// What `cuport bench` and its workers say to each other: messages of a kind and named fields.
//
//   time {variant: naive, runs: 8}          ok {seconds: 0.0012}
//
// A request gets a list of messages, of which the last is the outcome: "ok", "wrong", "skipped" or
// "failed", as in the results, or "refused" for a broken input file. server.h lists the requests.
#pragma once

#include "bench/results/results.h"
#include "support/encoding.h"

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
};

void fields(auto& io, support::Is<Message> auto& m) { io.all(m.kind, m.fields); }

Message message_of(const Device& device);
Device device_of(const Message& message);
Message message_of(const Work& work);
Work work_of(const Message& message);

} // namespace cuport::bench
