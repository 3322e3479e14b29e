// LU and QR of small matrices, as LAPACK stores them. A work-group has one matrix of the batch.

#define AT(i, j) ((Place){i, j, batch})
#define INTEGER(name, i) ((__global int*)name)[at(in_##name, AT(i, 0))]
#define SHARE(i, first, end) for (long i = (first) + get_local_id(0); i < (end); i += get_local_size(0))

DEFINE_JOIN(best_of, Candidate, better)
DEFINE_JOIN(sum_of, Number, PLUS)
DEFINE_JOIN(sum_of_squares, Squares, add_squares)

// `lanes` items share each column.
__kernel void factor_lu(long n, int lanes, WRITTEN(a), WRITTEN(pivots), int has_pivots) {
  __local Candidate candidates[MOST_ITEMS];
  const long batch = get_group_id(0);
  const int item = get_local_id(0), size = get_local_size(0);
  for (long j = 0; j < n; ++j) {
    Candidate mine = {-1, j};
    SHARE(i, j, has_pivots ? n : 0) mine = better(mine, (Candidate){size_of(GET(a, AT(i, j))), i});
    const long pivot = best_of(candidates, mine, size).index;
    if (has_pivots && item == 0) INTEGER(pivots, j) = pivot + 1;
    SHARE(column, 0, pivot != j ? n : 0) {
      const Number upper = GET(a, AT(j, column));
      SET(a, AT(j, column), GET(a, AT(pivot, column)));
      SET(a, AT(pivot, column), upper);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    const Number divisor = GET(a, AT(j, j));
    SHARE(i, j + 1, is_zero(divisor) ? 0 : n) SET(a, AT(i, j), over(GET(a, AT(i, j)), divisor));
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (long column = j + 1 + item / lanes; column < n; column += size / lanes) {
      const Number factor = GET(a, AT(j, column));
      for (long i = j + 1 + item % lanes; i < n; i += lanes)
        SET(a, AT(i, column), GET(a, AT(i, column)) - times(GET(a, AT(i, j)), factor));
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}

// The first zero on each diagonal, counted from 1, or else 0. Here an item has a matrix.
__kernel void find_zero(long n, long count, READ(a), WRITTEN(singular)) {
  const long batch = get_global_id(0);
  if (batch >= count) return;
  long j = 0;
  while (j < n && !is_zero(GET(a, AT(j, j)))) ++j;
  INTEGER(singular, 0) = j < n ? j + 1 : 0;
}

// Exchanges the rows of b as the pivots say, or undoes that. Here an item has a line.
__kernel void permute(const Domain domain, READ(pivots), WRITTEN(b), int undoes) {
  if (get_global_id(0) >= domain.lines) return;
  const Place top = on_line(domain, 0, get_global_id(0));
  const long batch = top.batch;
  for (long done = 0; done < domain.rows; ++done) {
    const long j = undoes ? domain.rows - 1 - done : done, other = INTEGER(pivots, j) - 1L;
    if (other < 0 || other >= domain.rows) continue;
    const Number first = GET(b, lower(top, j));
    SET(b, lower(top, j), GET(b, lower(top, other)));
    SET(b, lower(top, other), first);
  }
}

// Takes `factor` v v^H times them away from the columns of c from `first` on. The vector v lies
// below the diagonal in column j of a, under a 1 that is not stored.
INLINE void reflect(__local Number* shared, long m, long j, int lanes, READ(a), Number factor,
                    WRITTEN(c), long first, long end) {
  const long batch = get_group_id(0);
  const int item = get_local_id(0), top = j + item % lanes;
  for (; first < end; first += get_local_size(0) / lanes) {
    const long column = first + item / lanes, rows = column < end ? m : 0;
#define V(i) (i == j ? number(1, 0) : GET(a, AT(i, j)))
    Number sum = 0;
    for (long i = top; i < rows; i += lanes)
      sum += times(conjugate_if(true, V(i)), GET(c, AT(i, column)));
    sum = times(factor, sum_of(shared, sum, lanes));
    for (long i = top; i < rows; i += lanes)
      SET(c, AT(i, column), GET(c, AT(i, column)) - times(V(i), sum));
  }
}

// The `sides` columns of c are multiplied by Q^H on the way.
__kernel void factor_qr(long m, long n, long sides, int lanes, WRITTEN(a), WRITTEN(tau), WRITTEN(c)) {
  __local Squares squares[MOST_ITEMS];
  __local Number sums[MOST_ITEMS];
  const long batch = get_group_id(0);
  for (long j = 0; j < min(m, n); ++j) {
    const Number head = GET(a, AT(j, j));
    Squares mine = {0, 0, 0};
    SHARE(i, j + 1, m) mine = add_squares(mine, square_of(GET(a, AT(i, j))));
    const Squares tail = sum_of_squares(squares, mine, get_local_size(0));
    const bool is_done = root_of(tail) == 0 && imaginary_part(head) == 0;
    const Real beta = -copysign(root_of(add_squares(tail, square_of(head))), real_part(head));
    const Number factor = is_done ? (Number)0 : (number(beta, 0) - head) / beta;
    barrier(CLK_GLOBAL_MEM_FENCE);
    SHARE(i, j, is_done ? 0 : m)
      SET(a, AT(i, j), i == j ? number(beta, 0) : over(GET(a, AT(i, j)), head - number(beta, 0)));
    if (get_local_id(0) == 0) SET(tau, AT(j, 0), factor);
    barrier(CLK_GLOBAL_MEM_FENCE);
    reflect(sums, m, j, lanes, a, in_a, conjugate_if(true, factor), a, in_a, j + 1, n);
    reflect(sums, m, j, lanes, a, in_a, conjugate_if(true, factor), c, in_c, 0, sides);
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}
