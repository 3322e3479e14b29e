// The ring of STAGES buffers in local memory, and the one work-item that fills it.
//
// A stage is one block of k for the tile's lines of A and then of B, in boxes of 64 lines. It has
// two barriers: the first ends a phase when the stage is full, and the second when it is free.

#define BOX_BYTES 8192
#define STAGE_BYTES ((TILE_M + TILE_N) * 128)
#define MULTIPLIERS (TILE_N / 64) // Warpgroups. One more loads.

INLINE uint multiplier(void) { return (uint)get_local_id(0) / 128; }

typedef struct {
  Address buffers, barriers;
  uint stage, parity;
} Ring;

INLINE Address buffer_of(const Ring* ring) { return ring->buffers + ring->stage * STAGE_BYTES; }
INLINE Address full_barrier(const Ring* ring) { return ring->barriers + 16 * ring->stage; }
INLINE Address free_barrier(const Ring* ring) { return full_barrier(ring) + 8; }

INLINE void turn(Ring* ring) {
  if (++ring->stage < STAGES) return;
  ring->stage = 0;
  ring->parity ^= 1;
}

INLINE void make_ring(Ring ring) {
  for (; ring.stage < STAGES; ++ring.stage) {
    make_barrier(full_barrier(&ring), 1);
    make_barrier(free_barrier(&ring), 4 * MULTIPLIERS);
  }
  publish_barriers();
}

// Each warp says so when it has done with a stage.
INLINE void release(Address barrier) {
  if (get_local_id(0) % 32 == 0) arrive(barrier);
}

#define FOR_EACH_TASK(index, p)                                                                    \
  _Pragma("unroll 1") for (uint index = get_group_id(0);                                           \
                           index < (p).tiles_m * (p).tiles_n * (p).batch * (p).parts;              \
                           index += (uint)get_num_groups(0))

INLINE void draft_for(Address draft, const Source source, __global const Element* matrix,
                      bool is_along, int tile, const Product p) {
  draft_map(draft, matrix + source.offset, is_along ? source.lines : p.k,
            is_along ? p.k : source.lines, source.stride == 0 ? 1 : p.batch, source.ld,
            source.stride == 0 ? source.ld : source.stride, is_along ? 64 : tile);
}

// One warp describes the operands that are read in place. Making the maps here, and not on the
// host, needs neither CUDA's library nor the address of a buffer.
INLINE void make_maps(const Product p, const Source of_a, const Source of_b,
                      __global const Element* a, __global const Element* b, __local Vector* drafts,
                      __global Vector* maps) {
  const uint lane = get_local_id(0) % 32;
  if (lane < 16) drafts[lane] = 0;
  sync_warp();
  if (lane == 0 && !A_PACKED) draft_for(address_of(drafts), of_a, a, A_ALONG, TILE_M, p);
  if (lane == 0 && !B_PACKED) draft_for(address_of(drafts + 8), of_b, b, B_ALONG, TILE_N, p);
  sync_warp();
  if (!A_PACKED) publish_map(maps, address_of(drafts));
  if (!B_PACKED) publish_map(maps + 8, address_of(drafts + 8));
  if (!A_PACKED) acquire_map(maps);
  if (!B_PACKED) acquire_map(maps + 8);
}

// A packed copy has nothing past its last line. What a stage holds there only reaches sums that are
// never stored.
INLINE int bytes_of(const Source source, bool is_packed, int first, int lines) {
  return 128 * (is_packed ? clamp(source.lines - first, 0, lines) : lines);
}

INLINE void fetch_tile(const Source source, bool is_b, const Place corner, int block,
                       const Ring* ring, __global const Vector* scratch,
                       __global const Vector* map) {
  const Address to = buffer_of(ring) + (is_b ? TILE_M * 128 : 0), barrier = full_barrier(ring);
  const int tile = is_b ? TILE_N : TILE_M, line = is_b ? corner.column : corner.row;
  const int matrix = source.stride == 0 ? 0 : corner.batch;
  if (is_b ? B_PACKED : A_PACKED) {
    copy_bytes(to, barrier, scratch + packed_block(source, corner.batch, block) + 8L * line,
               bytes_of(source, true, line, tile));
  } else if (is_b ? B_ALONG : A_ALONG) {
    UNROLLED for (int x = 0; x < LARGER(TILE_M, TILE_N); x += 64)
      if (x < tile) copy_box(to + 128 * x, barrier, map, line + x, block * TILE_K, matrix);
  } else {
    copy_box(to, barrier, map, block * TILE_K, line, matrix);
  }
}

// It runs ahead into the next tile while the sums of this one are stored.
INLINE void fill_ring(Ring ring, const Product p, const Source of_a, const Source of_b,
                      __global const Vector* scratch, __global const Vector* maps) {
  FOR_EACH_TASK(index, p) {
    const Task task = task_at(p, index, TILE_M, TILE_N);
    const int bytes = bytes_of(of_a, A_PACKED, task.corner.row, TILE_M) +
                      bytes_of(of_b, B_PACKED, task.corner.column, TILE_N);
    const int last = (task.k_begin + task.k - 1) / TILE_K;
    _Pragma("unroll 1") for (int block = task.k_begin / TILE_K; block <= last; ++block) {
      await_phase(free_barrier(&ring), ring.parity ^ 1);
      arrive_and_expect(full_barrier(&ring), bytes);
      fetch_tile(of_a, false, task.corner, block, &ring, scratch, maps);
      fetch_tile(of_b, true, task.corner, block, &ring, scratch, maps + 8);
      turn(&ring);
    }
  }
}
