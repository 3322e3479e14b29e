// The operations that treat each element alone.

// A term whose factor is zero is not read.
#define COMBINED(first, second)                                                                    \
  (is_zero(beta)    ? (is_zero(alpha) ? (Number)0 : scaled(alpha, first))                          \
   : is_zero(alpha) ? scaled(beta, second)                                                         \
                    : scaled(alpha, first) + scaled(beta, second))

// c = alpha * a + beta * b, of matrices that store all their elements as they are.
__kernel void combine_plain(const Domain domain, SCALAR(alpha), READ(a), SCALAR(beta), READ(b),
                            WRITTEN(c)) {
  const Number alpha = VALUE_OF(alpha), beta = VALUE_OF(beta);
  // All the loads come first, so that they are under way together.
  Number from_a[EACH], from_b[EACH];
  if (!is_zero(alpha)) FOR_EACH_PLACE(domain, from_a[turn] = GET(a, place))
  if (!is_zero(beta)) FOR_EACH_PLACE(domain, from_b[turn] = GET(b, place))
  FOR_EACH_PLACE(domain, SET(c, place, COMBINED(from_a[turn], from_b[turn])))
}

// The same of any matrices.
__kernel void combine(const Domain domain, SCALAR(alpha), READ(a), SCALAR(beta), READ(b),
                      WRITTEN(c)) {
  const Number alpha = VALUE_OF(alpha), beta = VALUE_OF(beta);
  FOR_EACH_PLACE(domain, if (stores(in_c, place)) set_element(
                             c, in_c, place,
                             COMBINED(element(a, in_a, place), element(b, in_b, place))))
}

// Unlike combine, this multiplies even by zero.
__kernel void multiply_all(const Domain domain, SCALAR(alpha), WRITTEN(x)) {
  const Number alpha = VALUE_OF(alpha);
  Number held[EACH];
  FOR_EACH_PLACE(domain, held[turn] = GET(x, place))
  FOR_EACH_PLACE(domain, SET(x, place, scaled(alpha, held[turn])))
}

__kernel void multiply_elements(const Domain domain, READ(a), READ(b), WRITTEN(c)) {
  FOR_EACH_PLACE(domain, SET(c, place, times(GET(a, place), GET(b, place))))
}

// a += alpha * x * y, where x is one column and y one row. With two terms the mirror image of that
// is added too.
__kernel void update(const Domain domain, SCALAR(alpha), READ(x), READ(y), WRITTEN(a), int terms) {
  const Number alpha = VALUE_OF(alpha);
  if (is_zero(alpha)) return;
#define TERM(i, j)                                                                                 \
  times(GET(x, ((Place){i, 0})),                                                                   \
        scaled(alpha, conjugate_if(in_y.is_conjugated, GET(y, ((Place){0, j})))))
  FOR_EACH_PLACE(domain, if (stores(in_a, place)) {
    Number sum = element(a, in_a, place) + TERM(place.row, place.column);
    if (terms == 2) sum += conjugate_if(in_a.mirror == HERMITIAN, TERM(place.column, place.row));
    set_element(a, in_a, place, sum);
  })
}

INLINE void transform(const Domain domain, WRITTEN(x), WRITTEN(y), Number h11, Number h21,
                      Number h12, Number h22) {
  FOR_EACH_PLACE(domain, const Number first = GET(x, place); const Number second = GET(y, place);
                 SET(x, place, scaled(h11, first) + scaled(h12, second));
                 SET(y, place, scaled(h21, first) + scaled(h22, second)))
}

__kernel void rotate_pairs(const Domain domain, WRITTEN(x), WRITTEN(y), SCALAR(c), SCALAR(s)) {
  const Number c = number(real_part(VALUE_OF(c)), 0), s = VALUE_OF(s);
  transform(domain, x, in_x, y, in_y, c, -conjugate_if(true, s), s, c);
}

#if IS_COMPLEX

// Writes alpha * a as the real matrix of twice its height and width that does the same to columns
// of pairs. So each element and its product with i go side by side.
__kernel void expand(const Domain domain, SCALAR(alpha), READ(a), WRITTEN(wide)) {
  FOR_EACH_PLACE(domain, const Number x = scaled(VALUE_OF(alpha), element(a, in_a, place));
                 Place to = place; to.column *= 2; SET(wide, to, x); ++to.column;
                 SET(wide, to, number(-x.y, x.x)))
}

#else

// The flag says which elements of the matrix are implied. -2 stands for the identity.
__kernel void rotate_modified(const Domain domain, WRITTEN(x), WRITTEN(y), SCALAR(flag),
                              SCALAR(h11), SCALAR(h21), SCALAR(h12), SCALAR(h22)) {
  const Real flag = VALUE_OF(flag);
  if (flag == -2) return;
  transform(domain, x, in_x, y, in_y, flag == 0 ? 1 : VALUE_OF(h11), flag > 0 ? -1 : VALUE_OF(h21),
            flag > 0 ? 1 : VALUE_OF(h12), flag == 0 ? 1 : VALUE_OF(h22));
}

#endif

// ReLU's mask has a bit for each element of d, down its columns. The domain is that of the bytes.
__kernel void make_mask(const Domain domain, long rows, READ(d), WRITTEN(mask)) {
  FOR_EACH_PLACE(domain, {
    uint bits = 0;
    _Pragma("unroll 1")
    for (int bit = 0; bit < min(8L, rows - 8 * place.row); ++bit)
      bits |= (real_part(GET(d, lower(place, 7 * place.row + bit))) > 0) << bit;
    mask[at(in_mask, place)] = bits;
  })
}

__kernel void apply_mask(const Domain domain, READ(mask), WRITTEN(d)) {
  FOR_EACH_PLACE(domain, {
    const uint bits = mask[at(in_mask, lower(place, place.row / 8 - place.row))];
    if ((bits >> place.row % 8 & 1) == 0) SET(d, place, (Number)0);
  })
}
