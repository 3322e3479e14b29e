#include "verify/recording/file.h"

#include "support/output_file.h"
#include "verify/recording/reader.h"
#include "verify/recording/writer.h"

#include <zstd.h>

namespace cuport::recording {

std::unique_ptr<Source> open_file(const std::string& path) {
  const auto file = std::make_shared<support::Descriptor>(support::open_to_read(path));
  return std::make_unique<Reader>([=](std::span<std::byte> to) { return file->read(to, path); },
                                  "the recording '" + path + "'", true);
}

std::unique_ptr<Source> open_bytes(std::string_view bytes) {
  const auto receive = [bytes](std::span<std::byte> to) mutable {
    const std::size_t count = bytes.copy(reinterpret_cast<char*>(to.data()), to.size());
    bytes.remove_prefix(count);
    return count;
  };
  return std::make_unique<Reader>(receive, "the recording", true);
}

struct FileWriter::State {
  support::OutputFile file;
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context{ZSTD_createCCtx(), ZSTD_freeCCtx};
  Bytes packed;
  std::optional<Writer> writer;

  // Higher levels gain little on numbers, at several times the cost.
  std::span<const std::byte> compress(std::span<const std::byte> bytes) {
    constexpr int kLevel = 1;
    if (!context) throw std::bad_alloc();
    packed.resize(std::max(packed.size(), ZSTD_compressBound(bytes.size())));
    const std::size_t size = ZSTD_compressCCtx(context.get(), packed.data(), packed.size(),
                                               bytes.data(), bytes.size(), kLevel);
    return ZSTD_isError(size) ? bytes : std::span(packed).first(size);
  }
};

FileWriter::FileWriter(const std::string& path) : state_(new State{support::OutputFile(path)}) {}
FileWriter::~FileWriter() = default;

void FileWriter::start(const Header& header) {
  State& state = *state_;
  state.writer.emplace(
      header, [&state](std::span<const std::byte> bytes) { state.file.write(bytes); },
      [&state](std::span<const std::byte> bytes) { return state.compress(bytes); });
}

void FileWriter::add(const Launch& launch) { state_->writer.value().add(launch); }

void FileWriter::finish(const End& end) {
  state_->writer.value().finish(end);
  state_->file.commit();
}

} // namespace cuport::recording
