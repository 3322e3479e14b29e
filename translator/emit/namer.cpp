#include "translator/emit/namer.h"

#include "translator/emit/reserved.h"

#include <cctype>

namespace cuport::emit {
namespace {

// Plain ASCII, and outside the names that C keeps for compilers.
std::string legal_identifier(const std::string& wish) {
  std::string name;
  for (const char c : wish) {
    const bool plain = static_cast<unsigned char>(c) < 128 && std::isalnum(c) != 0;
    if (plain || c == '_')
      name += c;
    else if (!name.ends_with('_'))
      name += '_';
  }
  const bool for_compilers = name.starts_with("__") || name.starts_with("_cl") ||
                             (name.size() > 1 && name[0] == '_' && std::isupper(name[1]) != 0);
  if (for_compilers) name.erase(0, name.find_first_not_of('_'));
  return name.empty() || std::isdigit(name[0]) != 0 ? "n" + name : name;
}

} // namespace

template <class Taken>
std::string Namer::grant(const std::string& wish, bool at_file_scope, const Taken& is_taken) const {
  const auto is_refused = [&](const std::string& name) {
    return is_reserved(name) || support_.defines(name) ||
           (at_file_scope && is_builtin_function(name));
  };
  std::string stem = legal_identifier(wish);
  // No suffix helps against a reserved prefix.
  if (is_refused(stem)) stem = is_refused(stem + "_") ? "my_" + stem : stem + "_";
  std::string name = stem;
  for (int n = 2; is_taken(name) || is_refused(name); ++n)
    name = stem + (stem.ends_with('_') ? "" : "_") + std::to_string(n);
  return name;
}

std::string Namer::function(const std::string& wish) {
  return *functions_
              .insert(grant(wish, true,
                            [&](const std::string& name) {
                              return functions_.contains(name) || everywhere_.contains(name);
                            }))
              .first;
}

std::string Namer::everywhere(const std::string& wish) {
  return *everywhere_
              .insert(grant(wish, true,
                            [&](const std::string& name) {
                              return functions_.contains(name) || everywhere_.contains(name) ||
                                     fields_.contains(name) || visible_.contains(name);
                            }))
              .first;
}

std::string Namer::field(const std::string& wish, std::set<std::string>& siblings) {
  const std::string name =
      grant(wish, false, [&](const std::string& each) { return siblings.contains(each); });
  siblings.insert(name);
  fields_.insert(name);
  return name;
}

void Namer::begin_function(std::set<std::string> used) {
  visible_ = std::move(used);
  scopes_.assign(1, {});
}

void Namer::close_scope() {
  for (const std::string& name : scopes_.back()) visible_.erase(name);
  scopes_.pop_back();
}

std::string Namer::local(const std::string& wish) {
  const std::string name = grant(wish, false, [&](const std::string& each) {
    return visible_.contains(each) || everywhere_.contains(each);
  });
  visible_.insert(name);
  return scopes_.back().emplace_back(name);
}

} // namespace cuport::emit
