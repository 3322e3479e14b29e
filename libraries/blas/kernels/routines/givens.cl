// Runs givens.h on numbers in device memory, with one work-item. The last operand is five numbers
// for a modified rotation, and unused otherwise.

#define EACH_NUMBER(X)                                                                             \
  X(0, first, 0) X(1, second, 0) X(2, third, 0) X(3, fourth, 0)                                    \
  for (int i = 0; i < (is_modified ? 5 : 0); ++i) X(4 + i, last, i)

__kernel void construct_rotation(int is_modified, WRITTEN(first), WRITTEN(second), WRITTEN(third),
                                 WRITTEN(fourth), WRITTEN(last)) {
  Rotation r = {{{0}}, 0};
#define LOAD(place, name, index)                                                                   \
  {                                                                                                \
    const Number x = load_as(in_##name.type, name, in_##name.offset + index);                      \
    r.at[place][0] = real_part(x);                                                                 \
    r.at[place][1] = imaginary_part(x);                                                            \
  }
  EACH_NUMBER(LOAD)
  construct(&r, is_modified, IS_COMPLEX);
#define STORE(place, name, index)                                                                  \
  if (!(r.unwritten >> (place) & 1))                                                               \
    store_as(in_##name.type, name, in_##name.offset + index, number(r.at[place][0], r.at[place][1]));
  EACH_NUMBER(STORE)
}
