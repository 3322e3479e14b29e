// A module that is accepted is written and read again unchanged.
#include "module/serialize.h"
#include "tests/fuzz/fuzz.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>

namespace {

using namespace cuport;

void try_to_read(std::string_view bytes) {
  module::Module read;
  try {
    read = module::deserialize(bytes);
  } catch (const module::FormatError&) {
    return;
  }
  fuzz::require(module::deserialize(module::serialize(read)) == read);
}

// Without the right length and checksum, no changed byte would get past the header.
std::string sealed(std::string bytes) {
  constexpr std::size_t kLengthAt = 12, kHeaderSize = 28;
  if (bytes.size() < kHeaderSize) return bytes;
  const std::uint64_t length = bytes.size() - kHeaderSize;
  const std::uint64_t seal[] = {length, XXH3_64bits(bytes.data() + kHeaderSize, length)};
  std::memcpy(bytes.data() + kLengthAt, seal, sizeof seal);
  return bytes;
}

} // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try_to_read(fuzz::as_text(data, size));
  try_to_read(sealed(std::string(fuzz::as_text(data, size))));
  return 0;
}
