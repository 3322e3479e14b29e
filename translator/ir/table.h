// Tables with one row for each enumerator. A row has the enumerator in `which`, and a `name`.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace cuport::ir {

template <class Enum> struct Named {
  Enum which;
  std::string_view name;
};

// The rows may come in any order. A repeated row or a gap does not compile.
template <class Row, std::size_t kCount>
consteval std::array<Row, kCount> indexed_table(const Row (&rows)[kCount]) {
  std::array<Row, kCount> table{};
  for (const Row& row : rows) {
    Row& slot = table.at(static_cast<std::size_t>(row.which));
    if (!slot.name.empty()) throw row.name;
    slot = row;
  }
  return table;
}

const auto& row_of(const auto& table, auto which) {
  return table.at(static_cast<std::size_t>(which));
}

template <class Row, std::size_t kCount>
std::optional<decltype(Row::which)> enumerator_named(const std::array<Row, kCount>& table,
                                                     std::string_view name) {
  const auto found = std::ranges::find(table, name, &Row::name);
  return found == table.end() ? std::nullopt : std::optional(found->which);
}

} // namespace cuport::ir
