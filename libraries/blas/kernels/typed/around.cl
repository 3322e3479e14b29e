// The kernels that run before and after a typed product.

// Copies matrices that lie by columns to where each column is whole, aligned vectors, padded with
// zeros. A work-item writes one vector.
__kernel void pad(__global const Element* restrict from, const Steps in, int rows, int columns,
                  long vectors, __global Vector* restrict to, long to_offset) {
  const long index = get_global_id(0);
  if (index >= vectors) return;
  const uint in_column = (rows - 1) / PER_VECTOR + 1;
  const long column = index / in_column;
  const Place place = {column / columns, index % in_column * PER_VECTOR, column % columns};
  to[to_offset + index] = load_vector(from + index_of(in, place), rows - place.row, false);
}

// Adds the parts' sums in a fixed order, and finishes the elements. With no parts there is no
// product, and only C and the epilogue remain. A work-item has four rows.
__kernel void finish(const Product p, MEMORY_PARAMETERS) {
  const Memory memory = MEMORY;
  const long index = get_global_id(0), in_column = (p.m - 1) / 4 + 1, column = index / in_column;
  if (column >= (long)p.n * p.batch) return;
  const Place place = {column / p.n, index % in_column * 4, column % p.n};
  Sum4 sums = 0;
  // What lies past the last row was never written. It is added with the rest, and never stored.
  for (int part = 0; part < p.parts; ++part)
    sums = PLUS(sums, *(__global const Sum4*)part_at(p, memory, part, place), 4);
  finish_four(p, memory, place, min(4, p.m - place.row), sums);
}
