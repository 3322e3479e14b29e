// Any bytes give either a FormatError, or launches that can be written and read again unchanged.
#include "tests/fuzz/fuzz.h"
#include "verify/names/names.h"
#include "verify/recording/file.h"
#include "verify/recording/format.h"
#include "verify/recording/writer.h"

#include <cstring>

namespace {

using namespace cuport;
using namespace cuport::recording;

void write_and_read(const Launch& launch) {
  std::string bytes;
  Writer({}, [&](auto more) {
    bytes.append(reinterpret_cast<const char*>(more.data()), more.size());
  }).add(launch);
  const Launch again = open_bytes(bytes)->next().value();
  fuzz::require(again.regions == launch.regions && again.textures == launch.textures &&
                again.arguments == launch.arguments && *again.callee == *launch.callee);
}

void try_to_read(std::string_view bytes) {
  std::vector<Launch> launches;
  try {
    const auto source = open_bytes(bytes);
    while (auto launch = source->next()) launches.push_back(std::move(*launch));
  } catch (const FormatError&) {
    // The launches before the damage must still be good.
  }
  for (const Launch& launch : launches) {
    write_and_read(launch);
    names::display_name(launch.callee->symbol);
  }
}

// Without the right checksums, no changed byte would reach the decoder.
std::string sealed(std::string bytes) {
  format::Frame frame = {};
  for (std::size_t at = format::kMagic.size() + 4; at + sizeof frame <= bytes.size();
       at += sizeof frame + frame.stored_size) {
    const std::uint64_t previous = frame.check;
    std::memcpy(&frame, &bytes[at], sizeof frame);
    const auto payload = std::string_view(bytes).substr(at + sizeof frame, frame.stored_size);
    frame.stored_hash = Hash::of(std::as_bytes(std::span(payload)));
    frame.check = frame.check_after(previous);
    std::memcpy(&bytes[at], &frame, sizeof frame);
  }
  return bytes;
}

} // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try_to_read(fuzz::as_text(data, size));
  try_to_read(sealed(std::string(fuzz::as_text(data, size))));
  return 0;
}
