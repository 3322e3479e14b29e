// Stored device code is read, or refused with a FormatError.
#include "module/encoding.h"
#include "module/serialize.h"
#include "tests/fuzz/fuzz.h"
#include "translator/link/object.h"

namespace {

using namespace cuport;

void try_to_read(std::string_view bytes) {
  try {
    const auto object = link::load(link::take_stored(bytes));
    fuzz::require(link::load(link::store(*object))->unit.symbols.size() ==
                  object->unit.symbols.size());
  } catch (const module::FormatError&) {
    return;
  }
}

} // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes = fuzz::as_text(data, size);
  try_to_read(bytes);
  // Without the right length and checksum, no changed byte would get past the header.
  if (size >= module::kHeaderSize)
    try_to_read(
        module::seal("CUPORTIR", module::version_of(bytes), bytes.substr(module::kHeaderSize)));
  return 0;
}
