#include "libraries/sparse/arrange.h"

namespace cuport::sparse {
namespace {

static_assert(kThreads == Work::kBlock);

struct Sorted {
  const int *keys, *payload;
};

// A null payload stands for 0, 1, 2, ...
Sorted sort_by_key(Work& work, Sorted unsorted, int count, int largest) {
  const long tiles = divided_up(count, kTile<int>);
  int* const keys[] = {work.scratch<int>(count), work.scratch<int>(count)};
  int* const payloads[] = {work.scratch<int>(count), work.scratch<int>(count)};
  Sorted sorted = unsorted;
  for (int pass = 0; pass == 0 || long{largest} >> (pass * kDigitBits) != 0; ++pass) {
    const Work::Round round(work);
    const int shift = pass * kDigitBits;
    int* const starts = work.scratch<int>(kDigits * tiles + 1);
    work.launch(count_digits, tiles, kThreads, sorted.keys, count, shift, starts);
    scan(work, starts, kDigits * tiles);
    work.launch(place_by_digit, tiles, kThreads, sorted.keys, sorted.payload, count, shift, starts,
                keys[pass % 2], payloads[pass % 2]);
    sorted = {keys[pass % 2], payloads[pass % 2]};
  }
  return sorted;
}

const int* reordered(Work& work, const int* indices, const int* order, int count) {
  int* const result = work.scratch<int>(count);
  store(work, indices, order, {result}, count);
  return result;
}

} // namespace

const int* plain(Work& work, Indices indices, long count) {
  if (indices.coding.base == 0 && indices.coding.shift == 0) return indices.data;
  int* const result = work.scratch<int>(count);
  work.launch_each(recode, count, indices.data, indices.coding, nullptr, result, {}, count);
  return result;
}

void store(Work& work, const int* from, const int* order, Indices to, long count) {
  work.launch_each(recode, count, from, {}, order, to.data, to.coding, count);
}

void scan(Work& work, int* values, long count) {
  const Work::Round round(work);
  const long tiles = divided_up(count + 1, kTile<int>);
  int* const totals = work.scratch<int>(tiles + 1);
  work.launch(scan_tiles, tiles, kThreads, values, count, totals);
  if (tiles == 1) return;
  scan(work, totals, tiles);
  work.launch_each(add_totals, count + 1, values, count, totals);
}

int total_of(Work& work, const int* sums, long count) {
  const int total = work.download(sums + count, 1)[0];
  if (total == kSaturated) throw Refusal{CUSPARSE_STATUS_INSUFFICIENT_RESOURCES};
  return total;
}

Places places_of(Work& work, const Sparse& matrix) {
  const int* const minor = plain(work, matrix.minor, matrix.count);
  if (!matrix.is_compressed()) return {plain(work, matrix.major, matrix.count), minor};
  int* const lines = work.scratch<int>(matrix.count);
  work.launch_each(expand_offsets, matrix.count, matrix.major.data, matrix.major.coding,
                   static_cast<int>(matrix.major_count() - 1), lines, {}, matrix.count);
  return matrix.format == CUSPARSE_FORMAT_CSR ? Places{lines, minor} : Places{minor, lines};
}

SortedPlaces sort_places(Work& work, Places places, int count, int rows, int columns) {
  const int* const by_column = sort_by_key(work, {places.columns, nullptr}, count, columns).payload;
  const Sorted by_row =
      sort_by_key(work, {reordered(work, places.rows, by_column, count), by_column}, count, rows);
  return {{by_row.keys, reordered(work, places.columns, by_row.payload, count)}, by_row.payload};
}

Rows rows_of(Work& work, const Sparse& matrix) {
  if (matrix.format == CUSPARSE_FORMAT_CSR && matrix.count != 0) {
    return {plain(work, matrix.major, matrix.major_count()),
            plain(work, matrix.minor, matrix.count), nullptr};
  }
  const Places places = places_of(work, matrix);
  const Sorted sorted = sort_by_key(work, {places.rows, nullptr}, matrix.count, matrix.rows);
  int* const offsets = work.scratch<int>(matrix.rows + 1L);
  work.launch_each(compress_lines, matrix.rows + 1L, sorted.keys, {}, matrix.count, offsets, {},
                   matrix.rows);
  return {offsets, reordered(work, places.columns, sorted.payload, matrix.count), sorted.payload};
}

Dense copied_by_rows(Work& work, const Dense& matrix) {
  Dense copy = {matrix.rows, matrix.columns, {matrix.columns, 1}, nullptr, matrix.type};
  with_number(matrix.type, [&]<class T>(T) {
    copy.values = work.scratch<T>(matrix.count());
    const long squares = divided_up(matrix.rows, 32) * divided_up(matrix.columns, 32);
    work.launch_each(copy_by_rows<T>, squares * kThreads, matrix.as<T>(), matrix.steps,
                     matrix.conjugates, copy.as<T>(), matrix.rows, matrix.columns);
  });
  return copy;
}

} // namespace cuport::sparse
