// The OpenCL C support code behind built-ins, read from the .cl files of one folder.
//
// A chunk starts at a line `//@ name other_name` and runs to the next such line. It is emitted when
// one of its names is used, after the chunks whose names it uses. `$S` in a name makes one chunk
// for each address space, unless a chunk spells that space out.
//
// Functions that differ in a few words share a chunk, with a table of lines `//| cell | cell`. The
// first names the columns. Each other makes one copy, with its cells in place of every ${column}.
//
// A file for people has its chunks at the end. Before the user's code stand only the prototypes of
// the functions that it calls, the chunks whose macros and types it needs, and the start of any
// chunk that turns an optimiser off.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace cuport::emit {

// The identifiers in a piece of OpenCL C, without those in comments and strings.
std::vector<std::string> identifiers_in(std::string_view code);

class Support {
public:
  struct Parts {
    std::string above, below; // The user's code goes between.
  };

  explicit Support(const std::string& folder);

  // Adds the chunks of this text whose names are new.
  void learn(const std::string& code);

  bool defines(const std::string& name) const { return by_name_.contains(name); }
  std::string code_for(const std::vector<std::string>& identifiers) const;
  Parts parts_for(const std::vector<std::string>& identifiers) const;

private:
  void add(const std::string& chunk);
  void append_chunk(const std::string& name, std::set<std::size_t>& done, std::string& code) const;
  void declare(const std::string& name, std::set<std::string>& declared,
               std::set<std::size_t>& done, std::string& code) const;

  std::vector<std::string> chunks_;
  std::map<std::string, std::size_t> by_name_;
};

} // namespace cuport::emit
