#include "translator/emit/namer.h"

#include "translator/emit/reserved.h"

#include <algorithm>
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
std::string Namer::grant(const std::string& wish, bool at_file_scope, const Taken& is_taken,
                         int& next) const {
  const auto is_refused = [&](const std::string& name) {
    return is_reserved(name) || support_.defines(name) ||
           (at_file_scope && is_builtin_function(name));
  };
  std::string stem = legal_identifier(wish);
  // No suffix helps against a reserved prefix.
  if (is_refused(stem)) stem = is_refused(stem + "_") ? "my_" + stem : stem + "_";
  std::string name = stem;
  for (next = std::max(next, 2); is_taken(name) || is_refused(name); ++next)
    name = stem + (stem.ends_with('_') ? "" : "_") + std::to_string(next);
  return name;
}

std::string Namer::function(const std::string& wish) {
  const auto is_taken = [&](const std::string& name) {
    return functions_.contains(name) || everywhere_.contains(name);
  };
  return *functions_.insert(grant(wish, true, is_taken, next_outer_[wish])).first;
}

std::string Namer::everywhere(const std::string& wish) {
  const auto is_taken = [&](const std::string& name) {
    return functions_.contains(name) || everywhere_.contains(name) || fields_.contains(name) ||
           visible_.contains(name);
  };
  return *everywhere_.insert(grant(wish, true, is_taken, next_outer_[wish])).first;
}

std::string Namer::field(const std::string& wish, std::set<std::string>& siblings) {
  int next = 0;
  const std::string name =
      grant(wish, false, [&](const std::string& each) { return siblings.contains(each); }, next);
  siblings.insert(name);
  fields_.insert(name);
  return name;
}

void Namer::begin_function(std::set<std::string> used) {
  visible_ = std::move(used);
  scopes_.assign(1, {});
  next_local_.clear();
}

void Namer::close_scope() {
  for (auto local = scopes_.back().rbegin(); local != scopes_.back().rend(); ++local) {
    visible_.erase(local->name);
    next_local_[local->wish] = local->next_before;
  }
  scopes_.pop_back();
}

std::string Namer::local(const std::string& wish) {
  int& next = next_local_[wish];
  const int before = next;
  const auto is_taken = [&](const std::string& each) {
    return visible_.contains(each) || everywhere_.contains(each);
  };
  std::string name = grant(wish, false, is_taken, next);
  visible_.insert(name);
  scopes_.back().push_back({name, wish, before});
  return name;
}

} // namespace cuport::emit
