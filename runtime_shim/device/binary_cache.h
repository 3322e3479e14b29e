// Built programs on disk, one file each, which any number of processes may share.
//
// A cache must never be the reason for a failure: a file that is damaged, foreign or from another
// version is a miss, and a folder that cannot be written is left alone.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cuport::runtime {

// For each thread. Zero where the driver does not say.
struct RegisterUse {
  std::uint16_t count = 0;
  std::uint16_t spilled_bytes = 0;

  bool operator==(const RegisterUse&) const = default;
};

struct CachedProgram {
  std::string binary;
  RegisterUse registers;
};

class BinaryCache {
public:
  static constexpr std::uint64_t kDefaultLimit = std::uint64_t{512} << 20;

  explicit BinaryCache(std::string folder, std::uint64_t limit = kDefaultLimit)
      : folder_(std::move(folder)), limit_(limit) {}

  // The key is all that the binary depends on.
  std::optional<CachedProgram> load(std::string_view key) const;
  void store(std::string_view key, const CachedProgram& program) const;

  // Removes the entries that were used longest ago until the rest fit the limit.
  void trim() const;

private:
  std::string folder_;
  std::uint64_t limit_;
};

} // namespace cuport::runtime
