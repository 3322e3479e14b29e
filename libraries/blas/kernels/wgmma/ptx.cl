// The instructions of compute capability 9.0, each as a function.

typedef uint Address; // In local memory.

INLINE Address address_of(__local const void* place) { return (uint)(size_t)place; }

// The driver's compiler refuses these, so they pass through it as comments.
// runtime_shim/device/sm_90a.h uncovers them, and moves each directive to the kernel's head.
#define SM_90A "//sm_90a "
#define TEXT(value) #value
#define TEXT_OF(value) TEXT(value)
#define DIRECTIVE(name, value) __asm__ volatile("//sm_90a-head ." name " " TEXT_OF(value))

#define SET_REGISTERS(change, count)                                                               \
  __asm__ volatile(SM_90A "setmaxnreg." change ".sync.aligned.u32 " TEXT_OF(count) ";")

INLINE void sync_warp(void) { __asm__ volatile("bar.warp.sync -1;" ::: "memory"); }

// It shows the compiler that a value is the same in all lanes, as wgmma's descriptors must be.
INLINE uint as_first_lane(uint value) {
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(value));
  return value;
}

// Barrier 0 is the one that OpenCL uses.
INLINE void sync_items(uint barrier, uint items) {
  __asm__ volatile("bar.sync %0, %1;" : : "r"(barrier), "r"(items) : "memory");
}

INLINE bool any_of_items(uint barrier, uint items, bool vote) {
  uint any;
  __asm__ volatile("{ .reg .pred p; setp.ne.b32 p, %3, 0; bar.red.or.pred p, %1, %2, p;"
                   "  selp.b32 %0, 1, 0, p; }"
                   : "=r"(any)
                   : "r"(barrier), "r"(items), "r"((uint)vote)
                   : "memory");
  return any != 0;
}

// Counters in global memory, by which the writes of one block come before the reads of another.
INLINE uint acquire_count(__global const uint* counter) {
  uint count;
  __asm__ volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(count) : "l"(counter) : "memory");
  return count;
}

INLINE void release_count(__global uint* counter, uint count) {
  __asm__ volatile("st.release.gpu.global.u32 [%0], %1;" : : "l"(counter), "r"(count) : "memory");
}

// A barrier in local memory ends a phase when its arrivals, and the bytes that they announced, have
// all come.
INLINE void make_barrier(Address barrier, uint arrivals) {
  __asm__ volatile("mbarrier.init.shared::cta.b64 [%0], %1;"
                   :
                   : "r"(barrier), "r"(arrivals)
                   : "memory");
}

INLINE void publish_barriers(void) {
  __asm__ volatile("fence.mbarrier_init.release.cluster; fence.proxy.async.shared::cta;" ::
                       : "memory");
}

INLINE void arrive(Address barrier) {
  __asm__ volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" : : "r"(barrier) : "memory");
}

INLINE void arrive_and_expect(Address barrier, uint bytes) {
  __asm__ volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                   :
                   : "r"(barrier), "r"(bytes)
                   : "memory");
}

// Until the phase with this parity has ended.
INLINE void await_phase(Address barrier, uint parity) {
  __asm__ volatile("{ .reg .pred over; again:"
                   "  mbarrier.try_wait.parity.shared::cta.b64 over, [%0], %1; @!over bra again; }"
                   :
                   : "r"(barrier), "r"(parity)
                   : "memory");
}

// These two copies run by themselves, and count their bytes on the barrier.
INLINE void copy_bytes(Address to, Address barrier, __global const void* from, uint bytes) {
  __asm__ volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
                   " [%0], [%1], %2, [%3];"
                   :
                   : "r"(to), "l"(from), "r"(bytes), "r"(barrier)
                   : "memory");
}

// What lies outside the map's matrices arrives as zeros.
INLINE void copy_box(Address to, Address barrier, __global const void* map, int row, int column,
                     int matrix) {
  __asm__ volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
                   " [%0], [%1, {%2, %3, %4}], [%5];"
                   :
                   : "r"(to), "l"(map), "r"(row), "r"(column), "r"(matrix), "r"(barrier)
                   : "memory");
}

// A tensor map is 128 bytes that describe matrices to copy_box. It is drafted in local memory.
#define SET_FIELD(draft, field, bits, operands, value)                                             \
  __asm__ volatile(SM_90A "tensormap.replace.tile." field ".shared::cta.b1024.b" bits              \
                          " [%0], " operands ";"                                                   \
                   :                                                                               \
                   : "r"(draft), value                                                             \
                   : "memory")

#define SET_CONSTANT(draft, field, text) SET_FIELD(draft, field, "32", text, "n"(0))
#define SET_DIMENSION(draft, dimension, extent, box)                                               \
  SET_FIELD(draft, "global_dim", "32", #dimension ", %1", "r"(extent));                            \
  SET_FIELD(draft, "box_dim", "32", #dimension ", %1", "r"(box));                                  \
  SET_FIELD(draft, "element_stride", "32", #dimension ", %1", "r"(1))

// A copy of the type TF32 rounds each float to the nearest.
#if TYPE == INT8
#define MAP_TYPE "0"
#elif TYPE == TF32
#define MAP_TYPE "11"
#else
#define MAP_TYPE "1"
#endif

// Boxes have 128 bytes of each column, and are swizzled as wgmma reads them. The draft begins as
// zeros.
INLINE void draft_map(Address draft, __global const Element* first, int rows, int columns,
                      int matrices, long ld, long stride, int box_columns) {
  SET_FIELD(draft, "global_address", "64", "%1", "l"(first));
  SET_CONSTANT(draft, "rank", "2");
  SET_DIMENSION(draft, 0, rows, 128 / ELEMENT_BYTES);
  SET_DIMENSION(draft, 1, columns, box_columns);
  SET_DIMENSION(draft, 2, matrices, 1);
  SET_FIELD(draft, "global_stride", "64", "0, %1", "l"(ld * ELEMENT_BYTES));
  SET_FIELD(draft, "global_stride", "64", "1, %1", "l"(stride * ELEMENT_BYTES));
  SET_CONSTANT(draft, "elemtype", MAP_TYPE);
  SET_CONSTANT(draft, "interleave_layout", "0");
  SET_CONSTANT(draft, "swizzle_mode", "3");
  SET_CONSTANT(draft, "fill_mode", "0");
}

// A whole warp calls these two, in this order.
INLINE void publish_map(__global void* map, Address draft) {
  __asm__ volatile("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu"
                   ".sync.aligned [%0], [%1], 128;"
                   :
                   : "l"(map), "r"(draft)
                   : "memory");
}

// Some versions of ptxas let a copy overtake the fence, unless the empty group follows it.
INLINE void acquire_map(__global const void* map) {
  __asm__ volatile("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;"
                   "cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;"
                   :
                   : "l"(map)
                   : "memory");
}

// wgmma multiplies 64 lines by TILE_M lines, over 32 bytes of k. A work-item holds SUMS sums.
#define SUMS (TILE_M / 2)

#define NAMES_64                                                                                   \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19"       \
  ", %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define NAMES_128 NAMES_64                                                                         \
  ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49"     \
  ", %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define NAMES_192 NAMES_128                                                                        \
  ", %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81"     \
  ", %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95"
#define NAMES_256 NAMES_192                                                                        \
  ", %96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111"   \
  ", %112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126"     \
  ", %127"

#if TYPE == INT8
#define SUM(value) "+r"(value)
#else
#define SUM(value) "+f"(value)
#endif
#define SUMS_8(d) SUM((d)[0]), SUM((d)[1]), SUM((d)[2]), SUM((d)[3])
#define SUMS_32(d) SUMS_8(d), SUMS_8(d + 4), SUMS_8(d + 8), SUMS_8(d + 12)
#define SUMS_64(d) SUMS_32(d), SUMS_32(d + 16)
#define SUMS_128(d) SUMS_64(d), SUMS_64(d + 32)
#define SUMS_192(d) SUMS_128(d), SUMS_64(d + 64)
#define SUMS_256(d) SUMS_192(d), SUMS_64(d + 96)
#define JOINED(first, second) first##second
#define FOR_TILE(name, size) JOINED(name, size)

// Only 16-bit elements can be transposed on the way.
#if TYPE == INT8
#define WGMMA_KIND "k32.s32.s8.s8"
#define WGMMA_END ""
#elif TYPE == TF32
#define WGMMA_KIND "k8.f32.tf32.tf32"
#define WGMMA_END ", 1, 1"
#else
#if TYPE == BFLOAT16
#define WGMMA_KIND "k16.f32.bf16.bf16"
#else
#define WGMMA_KIND "k16.f32.f16.f16"
#endif
#define WGMMA_END ", 1, 1, " TEXT_OF(B_ALONG) ", " TEXT_OF(A_ALONG)
#endif

// Where wgmma finds one step of an operand. Eight rows of 128 bytes are swizzled together, and
// where the rows run along the lines, the next 64 lines are a whole box further on.
INLINE ulong descriptor_of(Address tile, bool is_along, int step) {
  const uint start = (tile & 0x3ffff) / 16 + step * (is_along ? 128 : 2);
  return as_ulong((uint2)(start + (512 << 16), 64 | 1 << 30));
}

// Starts to add one step of each tile to the sums, or without `keeps` to put it in their place.
// B is the instruction's first operand, so that a work-item's sums are neighbours in D's columns.
INLINE void start_product(Sum sums[SUMS], Address a, int step_a, Address b, int step_b,
                          bool keeps) {
  __asm__ volatile(SM_90A "{ .reg .pred keeps; setp.ne.b32 keeps, %[keeps], 0;"
                          " wgmma.mma_async.sync.aligned.m64n" TEXT_OF(TILE_M) WGMMA_KIND
                          " {" FOR_TILE(NAMES_, TILE_M) "}, %[b], %[a], keeps" WGMMA_END "; }"
                   : FOR_TILE(SUMS_, TILE_M)(sums)
                   : [b] "l"(descriptor_of(b, B_ALONG, step_b)),
                     [a] "l"(descriptor_of(a, A_ALONG, step_a)), [keeps] "r"((uint)keeps));
}

INLINE void begin_products(void) {
  __asm__ volatile(SM_90A "wgmma.fence.sync.aligned;" ::: "memory");
}

INLINE void commit_products(void) {
  __asm__ volatile(SM_90A "wgmma.commit_group.sync.aligned;" ::: "memory");
}

#define AWAIT_PRODUCTS(pending)                                                                    \
  __asm__ volatile(SM_90A "wgmma.wait_group.sync.aligned " #pending ";" ::: "memory")

// The compiler takes a product to be over when it starts. No use of the sums can move past this.
INLINE void pin(Sum sums[SUMS]) { __asm__ volatile("" : FOR_TILE(SUMS_, TILE_M)(sums)); }
