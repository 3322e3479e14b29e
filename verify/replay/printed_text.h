// Finds the translation's messages in the text that the original printed.
#pragma once

#include "runtime_shim/include/cuport/tools/log_message.h"

#include <string_view>

namespace cuport::replay {

// A number as it was printed. An address is 1, or 0 if it is null.
struct Figure {
  double value = 0;
  double step = 0; // What one in its last digit is worth.
};

// A message with a hole for each of its inexact parts.
using Pattern = std::u32string;

struct Line {
  Pattern pattern;
  std::vector<Figure> figures;
  std::string_view text;
  const log::Message* message = nullptr; // Of the translation's.
};

class Patterns {
public:
  // The message must outlive the line.
  Line line_of(const log::Message& message);

  struct Cut {
    std::vector<Line> lines;
    std::string_view rest; // From the furthest place that was reached, if not all could be cut.
  };
  // Cuts the texts into lines that each have the pattern of another one of `known`.
  Cut cut(const std::vector<std::string>& texts, const std::vector<Line>& known,
          bool keeps_order) const;

private:
  class Cutter;

  std::vector<std::string> conversions_; // A hole is 256 plus an index into these.
};

} // namespace cuport::replay
