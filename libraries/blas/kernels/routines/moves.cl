// Kernels that move elements as they are. BITS is an unsigned type of their size.

#define ELEMENT(name, place) ((__global BITS*)name)[at(in_##name, place)]

// All the loads come first, so that they are under way together.
#define MOVE(to, from)                                                                             \
  BITS held[EACH];                                                                                 \
  FOR_EACH_PLACE(domain, held[turn] = from)                                                        \
  FOR_EACH_PLACE(domain, to = held[turn])

__kernel void copy(const Domain domain, READ(a), WRITTEN(b)) {
  MOVE(ELEMENT(b, place), ELEMENT(a, place))
}

__kernel void exchange(const Domain domain, WRITTEN(a), WRITTEN(b)) {
  FOR_EACH_PLACE(domain, const BITS first = ELEMENT(a, place);
                 ELEMENT(a, place) = ELEMENT(b, place); ELEMENT(b, place) = first)
}

// The table holds the address of each matrix of a batch, and `member` says how each lies there.
#define ADDRESS (((__global const ulong*)table)[in_table.offset + place.batch])
#define MEMBER ((__global BITS*)ADDRESS)[at(member, place)]

__kernel void gather(const Domain domain, READ(table), const View member, WRITTEN(batch)) {
  MOVE(ELEMENT(batch, place), MEMBER)
}

__kernel void scatter(const Domain domain, READ(table), const View member, READ(batch)) {
  MOVE(MEMBER, ELEMENT(batch, place))
}
