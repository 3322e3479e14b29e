#include "translator/host/host_side.h"

#include <sstream>

namespace cuport::host {
namespace {

std::string directive(const std::string& path) { return "#include \"" + path + "\""; }

std::string registration(const HostVariable& variable, std::size_t number) {
  std::string text;
  for (const std::string& scope : variable.namespaces) text += "namespace " + scope + " { ";
  text += "CUPORT_VARIABLE(" + std::to_string(number) + ", " + bytes_literal(variable.symbol) +
          ", " + variable.name + ")";
  return text + std::string(variable.namespaces.size(), '}') + "\n";
}

// The section is left out of programs.
std::string stored_section(const DeviceCode& code) {
  std::string assembly = ".pushsection " + code.section + ",\"e\"\n";
  std::istringstream lines(bytes_literal(code.stored));
  for (std::string line; std::getline(lines, line);) assembly += ".ascii " + line + "\n";
  return "__asm__(" + bytes_literal(assembly + ".popsection") + ");\n";
}

} // namespace

std::string text_of(const HostFile& file, const Redirect& redirect) {
  std::string text;
  std::size_t done = 0;
  for (const Include& include : file.includes) {
    const std::optional<std::string> path = redirect(include);
    if (!path) continue;
    text.append(file.text, done, include.offset - done).append(directive(*path));
    done = include.offset + include.length;
  }
  return text.append(file.text, done);
}

std::string prologue(const HostSide& side, const Redirect& redirect) {
  std::string text = side.defines_warp_size ? "#define CUPORT_OWN_WARP_SIZE\n" : "";
  if (!side.private_tag.empty())
    text += "#define CUPORT_PRIVATE_TAG \"in" + side.private_tag + "\"\n";
  const std::optional<std::string> prelude = redirect(side.forced.at(0));
  text += (prelude ? directive(*prelude) : "#include <cuport/prelude.h>") + "\n";
  for (std::size_t i = 1; i < side.forced.size(); ++i)
    text += directive(redirect(side.forced[i]).value_or(side.forced[i].path)) + "\n";
  return text;
}

std::string epilogue(const HostSide& side, const DeviceCode& code) {
  std::string text = "// Ties the stubs and variables of a source to its kernels.\n"
                     "#pragma GCC system_header\n\n";
  const std::string module = code.module_symbol.empty() ? "__cuport_module" : code.module_symbol;
  if (code.module_symbol.empty())
    text += "alignas(8) static const char " + module + "[] =\n" + code.module + "\n;\n";
  else
    text += "extern \"C\" __attribute__((visibility(\"hidden\"))) const char " + module + "[];\n";
  if (!code.stored.empty()) text += stored_section(code);

  text += "static const __cuportInstance __cuport_instances[] = {\n";
  for (const auto& [key, symbol, bytes] : side.instances)
    text += "    {" + bytes_literal(key) + ", " + bytes_literal(symbol) + ", " +
            std::to_string(bytes) + "},\n";
  text += "    {nullptr, nullptr, 0}};\nCUPORT_UNIT(" + module + ", __cuport_instances)\n";
  for (std::size_t i = 0; i < side.variables.size(); ++i)
    text += registration(side.variables[i], i);
  return text;
}

} // namespace cuport::host
