#include "libraries/solver/sparse/pattern.h"

#include <algorithm>
#include <climits>
#include <numeric>

namespace cuport::solver {
namespace {

// A stable counting sort.
Entries sorted_by(const Entries& entries, int Entry::* key, int keys) {
  Indices next(keys + 1L);
  for (const Entry& entry : entries) ++next[entry.*key + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  Entries sorted(entries.size());
  for (const Entry& entry : entries) sorted[next[entry.*key]++] = entry;
  return sorted;
}

// Visits a component level by level, with the neighbours that have fewest neighbours first.
Indices breadth_first(const Pattern& graph, int root, std::vector<bool>& is_seen) {
  Indices order = {root};
  is_seen[root] = true;
  for (std::size_t next = 0; next < order.size(); ++next) {
    const long first = std::ssize(order);
    for (const int neighbour : graph.row(order[next])) {
      if (!is_seen[neighbour]) order.push_back(neighbour);
      is_seen[neighbour] = true;
    }
    std::sort(order.begin() + first, order.end(), [&](int x, int y) {
      return std::pair(graph.row(x).size(), x) < std::pair(graph.row(y).size(), y);
    });
  }
  return order;
}

} // namespace

Pattern::Pattern(int rows, int columns, const Entries& entries)
    : rows(rows), columns(columns), offsets(rows + 1L) {
  counted(entries.size());
  for (const Entry& entry :
       sorted_by(sorted_by(entries, &Entry::column, columns), &Entry::row, rows)) {
    if (offsets[entry.row + 1] != 0 && indices.back() == entry.column) continue;
    ++offsets[entry.row + 1];
    indices.push_back(entry.column);
    sources.push_back(entry.source);
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
}

Pattern::Pattern(int rows, int columns, std::span<const int> offsets, std::span<const int> indices,
                 int base) {
  expect(offsets.front() == base && offsets.back() == base + std::ssize(indices) &&
             std::ranges::is_sorted(offsets),
         "the offsets of the rows do not rise from the base to the number of entries");
  Entries entries;
  for (int i = 0; i < rows; ++i)
    for (int k = offsets[i] - base; k < offsets[i + 1] - base; ++k) {
      expect(indices[k] >= base && indices[k] - base < columns, "an index lies outside the matrix");
      entries.push_back({i, indices[k] - base, {k}});
    }
  *this = Pattern(rows, columns, entries);
  expect(count() == std::ssize(entries), "two entries have the same place");
}

Entries Pattern::entries() const {
  Entries all;
  all.reserve(count());
  for (int i = 0; i < rows; ++i)
    for (int k = offsets[i]; k < offsets[i + 1]; ++k) all.push_back({i, indices[k], sources[k]});
  return all;
}

Pattern Pattern::transposed() const {
  Entries all = entries();
  for (Entry& entry : all) std::swap(entry.row, entry.column);
  return {columns, rows, all};
}

Pattern Pattern::permuted(std::span<const int> p, std::span<const int> q) const {
  const Indices new_row = inverse_of(p), new_column = inverse_of(q);
  Entries all = entries();
  for (Entry& entry : all) entry = {new_row[entry.row], new_column[entry.column], entry.source};
  return {rows, columns, all};
}

Pattern Pattern::with_diagonal() const {
  Entries all = entries();
  for (int i = 0; i < std::min(rows, columns); ++i) all.push_back({i, i, {}});
  for (Entry& entry : all) entry.source.is_shifted = entry.row == entry.column;
  return {rows, columns, all};
}

Pattern Pattern::hermitian() const {
  Entries all;
  for (const Entry& entry : entries()) {
    if (entry.row < entry.column) continue;
    all.push_back(entry);
    all.push_back({entry.column, entry.row, {entry.source.entry, true}});
  }
  return {rows, columns, all};
}

int counted(std::size_t count) {
  supports(count < INT_MAX, "the factors would have 2^31 entries or more");
  return static_cast<int>(count);
}

Indices identity(int size) {
  Indices order(size);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

Indices inverse_of(std::span<const int> permutation) {
  Indices inverse(permutation.size(), -1);
  for (int i = 0; const int each : permutation) {
    expect(each >= 0 && each < std::ssize(inverse) && inverse[each] < 0,
           "a permutation does not have each index from 0 once");
    inverse[each] = i++;
  }
  return inverse;
}

std::vector<Source> sources_at(const Indices& entries) {
  std::vector<Source> sources(entries.size());
  std::ranges::transform(entries, sources.begin(), [](int entry) { return Source{entry}; });
  return sources;
}

Indices reverse_cuthill_mckee(const Pattern& a) {
  Entries edges = a.entries();
  for (const Entry& entry : a.entries()) edges.push_back({entry.column, entry.row, {}});
  const Pattern graph(a.rows, a.rows, edges);
  std::vector<bool> is_seen(a.rows);
  Indices order;
  for (int root = 0; root < a.rows; ++root) {
    if (is_seen[root]) continue;
    // A search ends far from its start, and the band is narrowest from the graph's rim.
    Indices component = breadth_first(graph, root, is_seen);
    for (int round = 0; round < 2; ++round) {
      for (const int node : component) is_seen[node] = false;
      component = breadth_first(graph, component.back(), is_seen);
    }
    order.insert(order.end(), component.begin(), component.end());
  }
  std::ranges::reverse(order);
  return order;
}

// A row hands all but its diagonal to its parent, which is the row of its next entry.
std::vector<Indices> filled_rows(std::vector<Indices> seeds) {
  std::size_t total = 0;
  for (int j = 0; j < std::ssize(seeds); ++j) {
    Indices& row = seeds[j];
    row.push_back(j);
    std::ranges::sort(row);
    row.erase(std::unique(row.begin(), row.end()), row.end());
    counted(total += row.size());
    if (row.size() > 1) seeds[row[1]].insert(seeds[row[1]].end(), row.begin() + 2, row.end());
  }
  return seeds;
}

Pattern filled_by_lu(const Pattern& a) {
  Entries all = a.entries();
  Indices last_seen_in(a.rows, -1);
  std::vector<Indices> uppers(a.rows); // What of each row of U later rows must look at.
  for (int i = 0; i < a.rows; ++i) {
    Indices lower;
    const auto add = [&](int j) {
      if (std::exchange(last_seen_in[j], i) == i) return;
      all.push_back({i, j, {}});
      if (j != i) (j < i ? lower : uppers[i]).push_back(j);
    };
    add(i);
    for (const int j : a.row(i)) add(j);
    while (!lower.empty()) {
      Indices& upper = uppers[lower.back()];
      lower.pop_back();
      for (const int j : upper) add(j);
      // Whoever reaches that row now reaches this one, which has the rest (Eisenstat and Liu).
      if (std::ranges::count(upper, i) != 0) std::erase_if(upper, [&](int j) { return j > i; });
    }
    counted(all.size());
  }
  return {a.rows, a.rows, all};
}

} // namespace cuport::solver
