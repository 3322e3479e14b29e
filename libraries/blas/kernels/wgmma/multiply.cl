// The typed family on NVIDIA's wgmma. A block stays on its compute unit and takes one tile after
// another. Its last warpgroup loads, and each of the others multiplies 64 of the tile's columns.

#define GROUP_SIZE (128 * (MULTIPLIERS + 1))
#define SLABS_START (STAGES * STAGE_BYTES / 16)
#define BARRIERS_START (SLABS_START + 4 * MULTIPLIERS * SLAB_SUMS / 4)

// The loader gives up most of its registers. With one multiplier, two blocks share a compute unit.
#if MULTIPLIERS == 2
#define REGISTERS 168
#define MULTIPLIER_REGISTERS 232
#define LOADER_REGISTERS 40
#else
#define REGISTERS 128
#define MULTIPLIER_REGISTERS 224
#define LOADER_REGISTERS 32
#endif

#if TYPE != FLOAT
// A stage is released once the products of the next one have started.
INLINE void multiply_tile(Sum sums[SUMS], Ring* ring, int k) {
  const uint own_box = as_first_lane(TILE_M * 128 + multiplier() * BOX_BYTES);
  Address used = 0;
  pin(sums);
  _Pragma("unroll 1") for (int left = k; left > 0; left -= TILE_K) {
    const Address a = buffer_of(ring), b = a + own_box;
    await_phase(full_barrier(ring), ring->parity);
    begin_products();
    UNROLLED for (int step = 0; step < 4; ++step) start_product(sums, a, step, b, step, true);
    commit_products();
    AWAIT_PRODUCTS(1);
    if (left < k) release(used);
    used = free_barrier(ring);
    turn(ring);
  }
  AWAIT_PRODUCTS(0);
  pin(sums);
  release(used);
}
#endif

// The tensor cores are idle during the epilogue, so each form of it has a build of its own.
INLINE Product as_built(Product p) {
  if (!DIVIDED) p.parts = 1;
  p.output_type = OUTPUT_TYPE;
  p.has_bias = BIAS_TYPE >= 0;
  p.bias_type = BIAS_TYPE;
  p.activation = ACTIVATION;
  p.keeps_input = KEEPS_INPUT;
  p.is_wide_d = ROW_GAP == 1;
  if (ROW_GAP == 1) p.d.row_step = 1;
  return p;
}

// A scale on the device is read once.
INLINE ulong bits_of_scale(__global const void* memory, int type, ulong given) {
  return OUTPUT_TYPE == INT32 ? integer_scale_of(memory, type, given)
                              : as_uint(scale_of(memory, type, given));
}

INLINE Product with_scales(Product p, Memory memory) {
  p.alpha = bits_of_scale(memory.alpha, p.alpha_type, p.alpha);
  p.beta = HAS_BETA ? bits_of_scale(memory.beta, p.beta_type, p.beta) : 0;
  p.alpha_type = p.beta_type = -1;
  return p;
}

// The scratch begins with two tensor maps for each block, unless both operands are packed. Where k
// is DIVIDED, D is a batch of matrices for each part, except in the split method.
__attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) __kernel void
multiply(const Product given, const Source of_a, const Source of_b, __global const Element* a,
         __global const Element* b, MEMORY_PARAMETERS) {
  __local Vector shared[BARRIERS_START + STAGES] __attribute__((aligned(1024)));
  DIRECTIVE("maxnreg", REGISTERS);
  const Product p = as_built(given);
  const uint item = get_local_id(0);
  __global Vector* scratch = (__global Vector*)parts;
  __global Vector* maps = scratch + 16 * get_group_id(0);
  Ring ring = {address_of(shared), address_of(shared + BARRIERS_START)};
  if (item == 0) make_ring(ring);
  if (item / 32 == 4 * MULTIPLIERS) make_maps(p, of_a, of_b, a, b, shared + SLABS_START, maps);
  barrier(CLK_LOCAL_MEM_FENCE);

  if (multiplier() == MULTIPLIERS) {
    SET_REGISTERS("dec", LOADER_REGISTERS);
    if (item % 128 == 0) fill_ring(ring, p, of_a, of_b, scratch, maps);
  } else {
    SET_REGISTERS("inc", MULTIPLIER_REGISTERS);
    const Memory memory = MEMORY;
    const Product scaled = with_scales(p, memory);
    __local Sum* slabs = (__local Sum*)(shared + SLABS_START);
    FOR_EACH_TASK(index, p) {
      const Task task = task_at(p, index, TILE_M, TILE_N);
      Sum sums[SUMS] = {0};
      multiply_tile(sums, &ring, task.k);
#if TYPE == FLOAT
      if (!unscale(sums, p, task, of_a, of_b, parts))
        multiply_plainly(sums, task, of_a, of_b, (__global const float*)a, (__global const float*)b,
                         slabs + multiplier() * 4 * SLAB_SUMS);
      if (DIVIDED) {
        finish_in_turn(scaled, memory, task, sums, slabs);
        break;
      }
#endif
      Place corner = task.corner;
      corner.batch += task.part * p.batch;
      finish_tile(scaled, memory, corner, sums, slabs);
    }
  }
}
