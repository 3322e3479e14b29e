// Products of any matrix with a vector, and the solution of triangular systems.

// y = alpha * a * x + beta * y. A work-group has `domain.height` rows, whose items share each among
// them. Neighbouring items go along the rows if that is how the matrix lies.
__kernel void multiply_vector(const Domain domain, long width, int lies_by_rows, SCALAR(alpha),
                              READ(a), READ(x), SCALAR(beta), WRITTEN(y)) {
  __local Number shared[MOST_ITEMS];
  const uint height = domain.height, ways = get_local_size(0) / height, item = get_local_id(0);
  const uint own = lies_by_rows ? item / ways : item % height;
  const uint way = lies_by_rows ? item % ways : item / height;
  const uint groups_down = (domain.rows - 1) / height + 1, group = get_group_id(0);
  const Place place = {(long)(group % groups_down) * height + own, 0, group / groups_down};
  const Number alpha = VALUE_OF(alpha), beta = VALUE_OF(beta);
  const long left = in_a.mirror ? max(in_a.below, in_a.above) : in_a.below;
  const long right = in_a.mirror ? left : in_a.above;
  const long end = place.row < domain.rows && !is_zero(alpha) ? min(width, place.row + right + 1) : 0;
  Number sum = 0;
  for (long j = max(place.row - left, 0L) + way; j < end; j += ways)
    sum += times(element(a, in_a, (Place){place.row, j, place.batch}),
                 GET(x, ((Place){j, 0, place.batch})));
  shared[way * height + own] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (way != 0 || place.row >= domain.rows) return;
  for (uint other = 1; other < ways; ++other) sum += shared[other * height + own];
  sum = scaled(alpha, sum);
  SET(y, place, is_zero(beta) ? sum : sum + scaled(beta, GET(y, place)));
}

// Solves a x = b in place for a triangular a. Each line of b has `domain.height` items, which take
// each unknown out of the equations that are left.
__kernel void substitute(const Domain domain, READ(a), WRITTEN(b)) {
  const uint lanes = domain.height, lane = get_local_id(0) % lanes;
  const long line = get_global_id(0) / lanes, n = domain.rows;
  const bool is_idle = line >= domain.lines;
  const Place top = on_line(domain, 0, is_idle ? 0 : line);
  const int direction = in_a.above == 0 ? 1 : -1;
  for (long done = 0; done < n; ++done) {
    const long j = direction > 0 ? done : n - 1 - done;
    Number known = is_idle ? (Number)0 : GET(b, lower(top, j));
    if (!in_a.has_unit_diagonal) known = over(known, element(a, in_a, (Place){j, j, top.batch}));
    barrier(CLK_GLOBAL_MEM_FENCE);
    const long reach = is_idle ? -1 : min(max(in_a.below, in_a.above), n - 1 - done);
    for (long away = lane; away <= reach; away += lanes) {
      const Place place = lower(top, j + direction * away);
      Number x = known;
      if (away > 0) x = GET(b, place) - times(x, element(a, in_a, (Place){place.row, j, top.batch}));
      SET(b, place, x);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}
