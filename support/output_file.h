// A file that appears whole or not at all.
//
// Until commit() the bytes go to a draft, so an error, a full disk or a signal leaves nothing
// behind, and an older file as it was. A link is followed. A device or a pipe is written in place,
// and "-" is standard output. Everything throws std::system_error.
#pragma once

#include "support/draft.h"
#include "support/on_signal.h"

#include <optional>
#include <string_view>

namespace cuport::support {

class OutputFile {
public:
  // Make it before long work, to learn early that the path is no good.
  explicit OutputFile(std::string path);

  void write(std::span<const std::byte> bytes) { file_.write(bytes, path_); }
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
  void commit();

private:
  void open_draft();
  void name_draft();
  [[noreturn]] void fail() const;

  std::string path_;   // As the user gave it.
  std::string target_; // With links followed. Empty when writing in place.
  std::optional<OnSignal> removal_;
  std::optional<Draft> draft_; // Empty while the draft has no name.
  Descriptor file_;
};

void write_file(const std::string& path, std::string_view contents);

} // namespace cuport::support
