// Recordings in files. docs/contributing/stored-formats.md gives the format.
//
//   FileWriter file(path, source.header());
//   while (const auto launch = source.next()) file.add(*launch);
//   file.finish(source.end());
#pragma once

#include "support/descriptor.h"
#include "verify/recording/recording.h"

#include <string_view>

namespace cuport::recording {

// The source's next() throws as these do: FormatError, or std::system_error. Nothing damaged is
// ever handed out, but damage is found only when it is reached.
std::unique_ptr<Source> open_file(const std::string& path);
std::unique_ptr<Source> open_bytes(std::string_view bytes); // Which must outlive the source.

// The file appears in finish(), whole. Without that, nothing is left and an old file stays.
// Everything throws std::system_error.
class FileWriter {
public:
  // Finds out at once whether the file can be made, before the program is run.
  explicit FileWriter(const std::string& path);
  FileWriter(const std::string& path, const Header& header) : FileWriter(path) { start(header); }
  ~FileWriter();

  void start(const Header& header);
  void add(const Launch& launch);
  void finish(const End& end);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace cuport::recording
