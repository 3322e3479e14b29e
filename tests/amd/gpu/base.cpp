#include "tests/amd/gpu/base.h"

#include "support/environment.h"

#include <algorithm>
#include <cstdio>
#include <unistd.h>

namespace gfx {
namespace {

int number_variable(const char* name, int otherwise) {
  const std::string text = cuport::support::variable(name);
  return text.empty() ? otherwise : std::atoi(text.c_str());
}

Settings read_settings() {
  const std::string name = cuport::support::optional_variable("GFX_ARCH").value_or("gfx90a");
  if (name != "gfx90a" && name != "gfx942" && name != "gfx1030" && name != "gfx1100")
    die("GFX_ARCH must be gfx90a, gfx942, gfx1030 or gfx1100");
  return {.processor = name,
          .cdna = name.starts_with("gfx9"),
          .log_level = number_variable("GFX_LOG", 0),
          .reverse_waves = number_variable("GFX_REVERSE", 0) != 0,
          .doubles = number_variable("GFX_DOUBLES", 1) != 0,
          .compute_units = std::max(number_variable("GFX_UNITS", 4), 1),
          .dump_folder = cuport::support::variable("GFX_DUMP")};
}

} // namespace

void die(const std::string& why) {
  std::fprintf(stderr, "gfx: %s\n", why.c_str());
  std::fflush(nullptr);
  _exit(86);
}

const Settings& settings() {
  static const Settings& all = *new Settings(read_settings());
  return all;
}

} // namespace gfx
