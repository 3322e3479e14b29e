#include "cli/cc/architecture.h"

#include "cli/cc/system.h"
#include "module/architecture.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace cuport::driver {
namespace {

// "90a" is 900. The letter asks for instructions of one chip, and cuport has none of those.
unsigned architecture_number(llvm::StringRef digits, const std::string& value) {
  if (digits.ends_with("a") || digits.ends_with("f")) digits = digits.drop_back();
  unsigned capability = 0;
  if (digits.getAsInteger(10, capability) || capability < 10 || capability > 199)
    throw UsageError("'" + value + "' is not an architecture, such as sm_80 or compute_75");
  return capability * 10;
}

// Zero for those that nvcc has dropped: an old build file names one for want of any other.
unsigned at_most(unsigned architecture) {
  const auto* const above = std::ranges::upper_bound(kArchitectures, architecture);
  return above == kArchitectures.begin() ? 0 : above[-1];
}

unsigned named_architecture(const std::string& value) {
  llvm::StringRef name = value;
  if (!name.consume_front("sm_") && !name.consume_front("compute_") && !name.consume_front("lto_"))
    name = "";
  return at_most(architecture_number(name, value));
}

// The driver's own library must stay out of this process, so its tool is asked. Zero with no GPU.
unsigned installed_architecture() {
  static const std::string answer =
      first_line_from({"nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"});
  const auto [first, second] = llvm::StringRef(answer).trim().split('.');
  unsigned major = 0, minor = 0;
  if (first.getAsInteger(10, major) || second.getAsInteger(10, minor)) return 0;
  return at_most(major * 100 + minor * 10);
}

} // namespace

void set_arch(Request& request, const std::string& value) {
  ArchitectureFlags& flags = request.architecture;
  flags.is_native = value == "native";
  if (value == "all" || value == "all-major")
    flags.arch = module::kHighestArchitecture;
  else
    flags.arch = flags.is_native ? 0 : named_architecture(value);
}

void add_gencode(Request& request, const std::string& value) {
  constexpr llvm::StringRef kKey = "arch=";
  const std::size_t key = llvm::StringRef(value).find(kKey);
  if (key == llvm::StringRef::npos)
    throw UsageError("'" + value + "' is not of the form arch=compute_80,code=sm_80");
  const llvm::StringRef name = llvm::StringRef(value).substr(key + kKey.size()).split(',').first;
  unsigned& highest = request.architecture.gencode;
  highest = std::max(highest, named_architecture(name.trim("\\\"' ").str()));
}

void force_architecture(Request& request, const std::string& value) {
  llvm::StringRef digits = value;
  digits.consume_front("sm_");
  request.architecture.forced = architecture_number(digits, value);
}

unsigned chosen_architecture(const Request& request) {
  const ArchitectureFlags& flags = request.architecture;
  if (flags.forced != 0) return flags.forced;
  const unsigned asked =
      std::max(flags.is_native ? installed_architecture() : flags.arch, flags.gencode);
  return asked != 0 ? asked : module::kDefaultArchitecture;
}

} // namespace cuport::driver
