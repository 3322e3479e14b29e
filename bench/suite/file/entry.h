// One [[program]] of a suite's file, over the [defaults]: typed values, and errors with their line.
#pragma once

#include "bench/suite/file/case.h"

#include <toml++/toml.h>

namespace cuport::suite {

// Throws BadSuite: "suite.toml:12: " and the problem.
[[noreturn]] void fail_at(const toml::source_region& place, const std::string& problem);

// Fails at the first key that is not among these, and suggests the nearest.
void check_keys(const toml::table& table, const Words& known);

// The names and values of the table under `key`.
Pairs pairs_in(const toml::node& node, const std::string& key);

// Everything throws BadSuite.
class Entry {
public:
  Entry(const toml::table& own, const toml::table& defaults) : own_(own), defaults_(defaults) {}

  const toml::table& own() const { return own_; }
  const toml::node* find(const std::string& key) const; // Null if neither has it.

  // At the key's line, or at the program's if there is no such key.
  [[noreturn]] void fail(const std::string& key, const std::string& problem) const;
  // Calls `work`, and gives its std::invalid_argument the key's line.
  auto at(const std::string& key, const auto& work) const {
    try {
      return work();
    } catch (const std::invalid_argument& error) {
      fail(key, std::string("in '") + key + "', " + error.what());
    }
  }

  std::string text(const std::string& key, const std::string& otherwise = "") const;
  bool flag(const std::string& key, bool otherwise) const;
  std::optional<double> number(const std::string& key) const; // Finite, and not negative.
  // The defaults' come first, and the program's are added to them, but for a list without `adds`.
  Words list(const std::string& key, bool adds) const;
  Pairs table(const std::string& key) const;
  Axes axes() const;

private:
  std::vector<const toml::node*> both(const std::string& key) const;

  const toml::table &own_, &defaults_;
};

} // namespace cuport::suite
