#include "bench/worker/message.h"

#include <charconv>
#include <cmath>

namespace cuport::bench {

Message& Message::with(std::string name, std::string value) {
  fields.emplace_back(std::move(name), std::move(value));
  return *this;
}

Message& Message::with(std::string name, double value) {
  char digits[32];
  return with(std::move(name), std::string(digits, std::to_chars(digits, digits + 32, value).ptr));
}

Message& Message::with_all(const std::string& prefix, const Pairs& pairs) {
  for (const auto& [name, value] : pairs) with(prefix + name, value);
  return *this;
}

double Message::number(std::string_view name) const {
  const std::string digits = text(name);
  double value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return std::isfinite(value) && value > 0 ? value : 0;
}

std::vector<std::string> Message::texts(std::string_view name) const {
  std::vector<std::string> values;
  for (const auto& [key, value] : fields)
    if (key == name) values.push_back(value);
  return values;
}

Pairs Message::all(std::string_view prefix) const {
  Pairs pairs;
  for (const auto& [name, value] : fields)
    if (name.starts_with(prefix)) pairs.emplace_back(name.substr(prefix.size()), value);
  return pairs;
}

Message message_of(const Device& device) {
  return Message{"device",
                 {{"name", device.name},
                  {"kind", device.kind},
                  {"platform", device.platform},
                  {"driver", device.driver},
                  {"uuid", device.uuid},
                  {"pci", device.pci}}}
      .with("processors", device.processors)
      .with("memory", device.memory_bytes);
}

Device device_of(const Message& message) {
  return {message.text("name"),
          message.text("kind"),
          message.text("platform"),
          message.text("driver"),
          message.text("uuid"),
          message.text("pci"),
          static_cast<int>(message.number("processors")),
          message.number("memory")};
}

Message message_of(const Work& work) {
  return Message{"ok", {{"arithmetic", work.arithmetic}, {"unit", work.unit}}}
      .with("size", work.size)
      .with("operations", work.operations)
      .with("bytes", work.bytes)
      .with("items", work.items);
}

Work work_of(const Message& message) {
  return {message.number("size"),  message.number("operations"), message.number("bytes"),
          message.number("items"), message.text("arithmetic"),   message.text("unit")};
}

} // namespace cuport::bench
