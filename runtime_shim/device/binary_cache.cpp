// An entry is named by the 128-bit XXH3 of its key. Version 1, all little-endian:
//
//   "CUPORTBC", u32 version, u16 registers, u16 spilled bytes, u64 checksum, the binary
//
// The checksum is the binary's XXH3, seeded with the key's XXH3 plus those two, read as one u32.
#include "runtime_shim/device/binary_cache.h"

#include "support/draft.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <vector>

namespace cuport::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSuffix = ".clbin";

struct Header {
  std::array<char, 8> magic{'C', 'U', 'P', 'O', 'R', 'T', 'B', 'C'};
  std::uint32_t version = 1;
  RegisterUse registers;
  std::uint64_t checksum = 0;

  bool operator==(const Header&) const = default;
};

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

Header header_for(std::string_view key, const CachedProgram& program) {
  const std::uint64_t seed = XXH3_64bits(key.data(), key.size()) + program.registers.count +
                             (std::uint64_t{program.registers.spilled_bytes} << 16);
  return {.registers = program.registers,
          .checksum = XXH3_64bits_withSeed(program.binary.data(), program.binary.size(), seed)};
}

std::string name_for(std::string_view key) {
  const XXH128_hash_t hash = XXH3_128bits(key.data(), key.size());
  std::array<char, 33> digits{};
  std::snprintf(digits.data(), digits.size(), "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
  return digits.data() + std::string(kSuffix);
}

} // namespace

std::optional<CachedProgram> BinaryCache::load(std::string_view key) const {
  if (folder_.empty()) return std::nullopt;
  const std::string path = folder_ + '/' + name_for(key);
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error || size <= sizeof(Header) || size > kDefaultLimit) return std::nullopt;

  const File file(std::fopen(path.c_str(), "rbe"), std::fclose);
  Header header;
  CachedProgram program{std::string(size - sizeof header, '\0')};
  if (!file || std::fread(&header, sizeof header, 1, file.get()) != 1 ||
      std::fread(program.binary.data(), program.binary.size(), 1, file.get()) != 1)
    return std::nullopt;
  program.registers = header.registers;
  if (header != header_for(key, program)) return std::nullopt;
  futimens(fileno(file.get()), nullptr); // The time of its last use, for trim().
  return program;
}

void BinaryCache::store(std::string_view key, const CachedProgram& program) const {
  if (folder_.empty()) return;
  std::error_code ignored;
  fs::create_directories(folder_, ignored);
  const std::string name = name_for(key);
  const Header header = header_for(key, program);
  try {
    const support::Draft draft(folder_ + '/' + name);
    const support::Descriptor file = draft.create(S_IRUSR | S_IWUSR);
    file.write(std::as_bytes(std::span(&header, 1)), name);
    file.write(program.binary, name);
    draft.keep();
  } catch (const std::system_error&) {
    return;
  }
  // Listing the folder is slow, so one store in sixteen does it.
  if (name.front() == '0') trim();
}

void BinaryCache::trim() const {
  struct Entry {
    fs::file_time_type used;
    std::uintmax_t size;
    std::string path;
  };
  std::vector<Entry> entries;
  std::error_code error;
  for (fs::directory_iterator at(folder_, error); !error && at != fs::directory_iterator();
       at.increment(error)) {
    // The folder may be the user's own: touch only entries, and those left half written.
    const std::string name = at->path().filename();
    if (name.find(kSuffix) != 32 && !name.starts_with(".cuport-")) continue;
    std::error_code gone;
    Entry entry{at->last_write_time(gone), at->file_size(gone), at->path()};
    if (!gone) entries.push_back(std::move(entry));
  }
  std::ranges::sort(entries, std::greater(), &Entry::used);
  std::uint64_t total = 0;
  for (const Entry& entry : entries)
    if ((total += entry.size) > limit_) unlink(entry.path.c_str());
}

} // namespace cuport::runtime
