// The one owner of names in the output. It grants each wish that is legal and free, and otherwise
// the nearest that is: `local` becomes `local_`, and a second `sum` becomes `sum_2`.
#pragma once

#include "translator/emit/support.h"

namespace cuport::emit {

class Namer {
public:
  explicit Namer(const Support& support) : support_(support) {}

  // A function, a kernel or a table. A local variable may hide it where it is not used.
  std::string function(const std::string& wish);
  // A type or a named constant, which nothing may hide.
  std::string everywhere(const std::string& wish);
  // All fields must be named before any macro is.
  std::string field(const std::string& wish, std::set<std::string>& siblings);

  // `used` are the names from outside that the function needs.
  void begin_function(std::set<std::string> used);
  void open_scope() { scopes_.emplace_back(); }
  void close_scope();
  // No local variable hides another.
  std::string local(const std::string& wish);

private:
  struct Local {
    std::string name;
    std::string wish;
    int next_before;
  };

  // `next` is the first number that may still be free for this wish.
  template <class Taken>
  std::string grant(const std::string& wish, bool at_file_scope, const Taken& is_taken,
                    int& next) const;

  const Support& support_;
  std::set<std::string> functions_;
  std::set<std::string> everywhere_;
  std::set<std::string> fields_ = {
      "x", "y", "z", "w", "aligned", "packed", "may_alias", "unroll", "always_inline"};
  std::set<std::string> visible_;
  std::vector<std::vector<Local>> scopes_;
  std::map<std::string, int> next_outer_;
  std::map<std::string, int> next_local_;
};

} // namespace cuport::emit
