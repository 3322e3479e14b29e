#ifndef __NV_CL_C_VERSION
#pragma clang fp contract(fast)
#endif

ulong tag_local(ulong address);

// A pointer whose address space is known only at run time is a ulong with one of these tags.
// They spare the sign, since an address that is cast to a signed integer is positive.
#define TAG_global 0UL
#define TAG_local (1UL << 61)
#define TAG_private (2UL << 61)
#define TAG_constant (3UL << 61)
#define TAG_BITS (3UL << 61)

ulong shared_address(uint low_bits, ulong anchor);
uint lane_in_warp(void);
uint lanes_read(__local uint* exchange, uint value, uint lane);
uint source_of_shuffle(uint lane, uint width);
float matrix_dot_f16_f16(uint a, uint b, float sum);
void keep_shared(volatile __local const void* variable);

// NVIDIA's compiler needs no value here, and keeps two structs in memory if both are cleared and
// one is then assigned to the other.
#ifdef __NV_CL_C_VERSION
#define clear_unset(variable) ((void)0)
#else
#define clear_unset(variable) ((void)(*(variable) = (__typeof__(*(variable))){0}))
#endif

void end_of_round(void);
void ptx_cp_async_commit_group(void);
void ptx_cp_async_wait_group_2(void);

// PoCL loses a __local variable whose address its optimiser has copied into a static function.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define static
#endif

// PoCL mistakes a branch at the end of a loop with barriers for one that all work-items take.
// Its optimiser can bring that shape back, so it is off for the rest of the file.
#ifdef POCL_DEVICE_ADDRESS_BITS
#pragma clang optimize off
#endif

typedef struct half_ half_;
typedef half_ half__alias __attribute__((may_alias));
typedef uint uint_alias __attribute__((may_alias));
typedef float float_alias __attribute__((may_alias));
typedef struct Neighbours Neighbours;
typedef Neighbours Neighbours_alias __attribute__((may_alias));
typedef ushort ushort_alias __attribute__((may_alias));

typedef struct __attribute__((aligned(8))) {
  float x[8];
} fragment_accumulator_16_16_16_float_void;

struct half_ {
  ushort x;
};

// One step along k. With the padding, eight rows start in different banks.
typedef struct __attribute__((aligned(32))) {
  half_ a[128][24];
  half_ b[16][136];
} Stage;

typedef struct {
  char padding[1];
} integral_constant_bool_false;

typedef struct __attribute__((aligned(8))) {
  half_ x[16];
} fragment_matrix_b_16_16_16_half_row_major;

typedef struct {
  char padding[1];
} integral_constant_bool_true;

typedef struct __attribute__((aligned(8))) {
  half_ x[16];
} fragment_matrix_a_16_16_16_half_row_major;

struct __attribute__((aligned(8))) Neighbours {
  float first;
  float second;
};

// A warp's part of C, in tiles of 16 x 8.
typedef struct {
  float tiles[4][4][4];
} Sums;

typedef struct {
  const int* steps;
  int* n;
  int* k;
  __global const half__alias** a;
  __global const half__alias** b;
} Lambda;

#define fragment_accumulator_16_16_16_float_void_num_storage_elements 8u
enum { kTile = 128 };
enum { kWarpColumns = 32 };
enum { kWarpRows = 64 };
#define mem_row_major 0u
#define fragment_accumulator_16_16_16_float_void_num_elements 8u
enum { kDepth = 16 };
enum { Sums_kAcross = kWarpColumns / 8 };
enum { Sums_kDown = kWarpRows / 16 };
enum { kStages = 4 };

static void fill_fragment_accumulator_16_16_16_float_void(fragment_accumulator_16_16_16_float_void* part,
    const float* value) {
  #pragma unroll
  for (int i = 0; i < (int)fragment_accumulator_16_16_16_float_void_num_storage_elements; ++i) {
    part->x[i] = *value;
  }
}

static uint shared_address_(__local const half_* pointer) {
  return (uint)(ulong)(uint)tag_local((ulong)(__local const void*)pointer);
}

static void copy_eight_false(__local half_* to, __global const half__alias* from,
    __local Stage* stage) {
  if (false) {
    uint input = shared_address_(to);
    __global const half__alias* input_2 = from;
    *(__local uint4*)(shared_address(input, (ulong)stage) & ~TAG_BITS) =
        *(__global const uint4*)input_2;
  } else {
    *(__local uint4*)to = *(__global const uint4*)from;
  }
}

// Each thread copies eight elements of each factor.
static void fill_false(__local Stage* stage, int n, int k, __global const half__alias* a,
    __global const half__alias* b, int start, __local Stage* stage_2) {
  const int a_row = (uint)get_local_id(0) / 2;
  const int a_column = (uint)get_local_id(0) % 2 * 8;
  const int b_row = (uint)get_local_id(0) / 16;
  const int b_column = (uint)get_local_id(0) % 16 * 8;
  copy_eight_false(&stage->a[a_row][a_column], a + ((uint)get_group_id(1) * kTile + a_row) * k +
      start + a_column, stage_2);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  copy_eight_false(&stage->b[b_row][b_column], b + (start + b_row) * n + (uint)get_group_id(0) *
      kTile + b_column, stage_2);
}

static void FactorTiles_matrix_b_16_16_16_half_read(integral_constant_bool_false unnamed, half_* to,
    __local const half_* from, uint stride) {
  const uint lane = lane_in_warp();
  #pragma unroll
  for (int i = 0; i < 4 * 2; ++i) {
    uint index = i / 2;
    to[i] = from[(ulong)((uint)(i / 2) % 2 / 1 * 4 * 2 + lane % 4 * 2 + i % 2) * stride +
        (index / 2 * 1 + index % 1) * 8 + lane / 4];
  }
}

static void FactorTiles_matrix_b_16_16_16_half_load_half(integral_constant_bool_false order,
    half_* to, __local const half_* from, uint stride) {
  FactorTiles_matrix_b_16_16_16_half_read((integral_constant_bool_false){0}, to, from, stride);
}

static void load_matrix_sync_matrix_b_16_16_16_half(fragment_matrix_b_16_16_16_half_row_major* part,
    __local const half_* from, uint stride) {
  const bool kRunsAlongK = false == true;
  const int kAll = 32UL / sizeof(uint);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  FactorTiles_matrix_b_16_16_16_half_load_half((integral_constant_bool_false){0}, part->x, from,
      stride);
  #pragma unroll
  for (int i = 4; i < kAll; ++i) {
    ((uint_alias*)part->x)[i] = ((uint_alias*)part->x)[i - 4];
  }
}

static int warp_column(void) {
  return (uint)get_local_id(0) / 32 % 4 * kWarpColumns;
}

static void FactorTiles_matrix_a_16_16_16_half_read(integral_constant_bool_true unnamed, half_* to,
    __local const void* from, uint stride) {
  const uint lane = lane_in_warp();
  #pragma unroll
  for (int i = 0; i < 4; ++i) {
    ((uint_alias*)to)[i] =
        ((__local const uint_alias*)from)[(ulong)(((uint)i / 4 * 2 + (uint)i % 2) * 8 + lane / 4) *
        (stride / 2) + (uint)i % 4 / 2 * 4 * 2 / 2 + lane % 4];
  }
}

static void FactorTiles_matrix_a_16_16_16_half_load_half(integral_constant_bool_true order,
    half_* to, __local const half_* from, uint stride) {
  FactorTiles_matrix_a_16_16_16_half_read((integral_constant_bool_true){0}, to, from, stride);
}

static void load_matrix_sync_matrix_a_16_16_16_half(fragment_matrix_a_16_16_16_half_row_major* part,
    __local const half_* from, uint stride) {
  const bool kRunsAlongK = true == true;
  const int kAll = 32UL / sizeof(uint);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  FactorTiles_matrix_a_16_16_16_half_load_half((integral_constant_bool_true){0}, part->x, from,
      stride);
  #pragma unroll
  for (int i = 4; i < kAll; ++i) {
    ((uint_alias*)part->x)[i] = ((uint_alias*)part->x)[i - 4];
  }
}

static int warp_row(void) {
  return (uint)get_local_id(0) / 128 * kWarpRows;
}

static void TileProduct_half_float_add(float* d, const uint_alias* a, const uint_alias* b,
    bool variant, __local uint* exchange) {
  float* target = &d[0];
  float* target_2 = &d[1];
  float* target_3 = &d[2];
  float* target_4 = &d[3];
  {
    uint4 a_2 = (uint4)(a[0], a[1], a[2], a[3]);
    uint2 b_2 = (uint2)(b[0], b[1]);
    float4 c = (float4)(*target, *target_2, *target_3, *target_4);
    float4 d_2;
    float2 sums = (float2)(c.x, c.y);
    float2 sums_2 = (float2)(c.z, c.w);
    #pragma unroll 1
    for (int i = 0; i < 4; ++i) {
      uint passed[8] = {a_2.x, a_2.y, b_2.x, b_2.x, a_2.z, a_2.w, b_2.y, b_2.y};
      int sources[8] = {(lane_in_warp() & 28) + (uint)i, (lane_in_warp() & 28) + (uint)i,
          lane_in_warp() % 4 * 8 + (uint)i, lane_in_warp() % 4 * 8 + 4 + (uint)i,
          (lane_in_warp() & 28) + (uint)i, (lane_in_warp() & 28) + (uint)i, lane_in_warp() % 4 * 8 +
          (uint)i, lane_in_warp() % 4 * 8 + 4 + (uint)i};
      for (int i_2 = 0; i_2 < 8; ++i_2) {
        passed[i_2] = lanes_read(exchange, passed[i_2], source_of_shuffle(sources[i_2], 32));
      }
      sums.x = matrix_dot_f16_f16(passed[0], passed[2], sums.x);
      sums.y = matrix_dot_f16_f16(passed[0], passed[3], sums.y);
      sums_2.x = matrix_dot_f16_f16(passed[1], passed[2], sums_2.x);
      sums_2.y = matrix_dot_f16_f16(passed[1], passed[3], sums_2.y);
      sums.x = matrix_dot_f16_f16(passed[4], passed[6], sums.x);
      sums.y = matrix_dot_f16_f16(passed[4], passed[7], sums.y);
      sums_2.x = matrix_dot_f16_f16(passed[5], passed[6], sums_2.x);
      sums_2.y = matrix_dot_f16_f16(passed[5], passed[7], sums_2.y);
    }
    d_2 = (float4)(sums.x, sums.y, sums_2.x, sums_2.y);
    *target = d_2.x;
    *target_2 = d_2.y;
    *target_3 = d_2.z;
    *target_4 = d_2.w;
  }
}

static void make_finite_float(float* sum) {
  const float largest = 3.402823466e38f;
  const float value = *sum;
  *sum = value != value ? 0.0f : fmin(fmax(value, -largest), largest);
}

static void multiply_fragments_16_16_16_half_float_half(float* d, const half_* a, const half_* b,
    const float* c, bool variant, __local uint* exchange) {
  const int kLeftStep = 4;
  const int kRightStep = 2;
  const int kSums = 16 * 16 / 32;
  const int kAcross = 16 / 8;
  const uint_alias* left = (const uint_alias*)a;
  const uint_alias* right = (const uint_alias*)b;
  #pragma unroll
  for (int i = 0; i < kSums; ++i) {
    d[i] = c[i];
  }
  #pragma unroll
  for (int tile = 0; tile < kSums / 4; ++tile) {
    TileProduct_half_float_add(d + tile * 4, left + tile / kAcross * kLeftStep,
        right + tile % kAcross * kRightStep, variant, exchange);
  }
  #pragma unroll
  for (int i = 0; i < kSums; ++i) {
    if (variant) make_finite_float(&d[i]);
  }
}

static ulong MatrixShape_16_16_position(int element, uint stride, uint layout) {
  const int tile = element / 4;
  const uint row = tile / (16 / 8) * 16 + element % 4 / 2 * 8 + lane_in_warp() / 4;
  const uint column = tile % (16 / 8) * 8 + lane_in_warp() % 4 * 2 + element % 2;
  return ((int)layout == (int)mem_row_major) != false ? (ulong)row * stride + column :
      (ulong)column * stride + row;
}

static void store_matrix_sync_16_16_16_float(__global float_alias* to,
    const fragment_accumulator_16_16_16_float_void* sum, uint stride, uint layout) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  #pragma unroll
  for (int i = 0; i < (int)fragment_accumulator_16_16_16_float_void_num_elements; i += 2) {
    __global float_alias* const place = to + MatrixShape_16_16_position(i, stride, layout);
    if (((int)layout == (int)mem_row_major) != false) {
      *(__global Neighbours_alias*)place = (Neighbours){sum->x[i], sum->x[i + 1]};
    } else {
      place[0] = sum->x[i];
      place[stride] = sum->x[i + 1];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

static __global float_alias* warp_corner(__global float_alias* c, int n) {
  return c + ((uint)get_group_id(1) * kTile + warp_row()) * n + (uint)get_group_id(0) * kTile +
      warp_column();
}

// Rung 1: CUDA's own fragments.
__kernel void with_wmma(int n, int k, __global const half__alias* a, __global const half__alias* b,
    __global float_alias* c) {
  __local uint exchange[1024] __attribute__((aligned(16)));
  const int kDown = kWarpRows / 16;
  const int kAcross = kWarpColumns / 16;
  __local Stage stage;
  fragment_accumulator_16_16_16_float_void sums[8] = {0};
  keep_shared(&stage);
  #pragma unroll
  for (int i = 0; i < kDown * kAcross; ++i) {
    float value = 0.0f;
    fill_fragment_accumulator_16_16_16_float_void(&sums[i], &value);
  }
  for (int start = 0; start < k; start += kDepth) {
    fill_false(&stage, n, k, a, b, start, &stage);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    fragment_matrix_b_16_16_16_half_row_major right[2] __attribute__((aligned(16))) = {0};
    #pragma unroll
    for (int j = 0; j < kAcross; ++j) {
      load_matrix_sync_matrix_b_16_16_16_half(&right[j], &stage.b[0][warp_column() + 16 * j],
          kTile + 8);
    }
    #pragma unroll
    for (int i = 0; i < kDown; ++i) {
      fragment_matrix_a_16_16_16_half_row_major left __attribute__((aligned(16)));
      clear_unset(&left);
      load_matrix_sync_matrix_a_16_16_16_half(&left, stage.a[warp_row() + 16 * i], kDepth + 8);
      #pragma unroll
      for (int j = 0; j < kAcross; ++j) {
        multiply_fragments_16_16_16_half_float_half(sums[i * kAcross + j].x, left.x, right[j].x,
            sums[i * kAcross + j].x, false, exchange);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
  #pragma unroll
  for (int i = 0; i < kDown * kAcross; ++i) {
    store_matrix_sync_16_16_16_float(warp_corner(c, n) + i / kAcross * 16 * n + i % kAcross * 16,
        &sums[i], n, mem_row_major);
  }
}

static Sums make_Sums(void) {
  Sums self;
  for (int i = 0; i < 4; ++i) {
    for (int i_2 = 0; i_2 < 4; ++i_2) {
      for (int i_3 = 0; i_3 < 4; ++i_3) {
        self.tiles[i][i_2][i_3] = 0.0f;
      }
    }
  }
  return self;
}

static __attribute__((always_inline)) void Sums_add(Sums* self, __local const Stage* stage,
    __local uint* exchange, __local Stage* stage_2) {
  const int row = (uint)get_local_id(0) % 16;
  const int column = (uint)get_local_id(0) % 32 / 16 * 8;
  uint b[Sums_kAcross][2] = {0};
  #pragma unroll
  for (int j = 0; j < Sums_kAcross; j += 2) {
    uint* target = &b[j][0];
    uint* target_2 = &b[j][1];
    uint* target_3 = &b[j + 1][0];
    uint* target_4 = &b[j + 1][1];
    uint input = shared_address_(&stage->b[row][warp_column() + 8 * j + column]);
    {
      uint row_2 = input;
      uint4 matrices;
      barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
      uint passed[8] = {row_2, row_2, row_2, row_2, row_2, row_2, row_2, row_2};
      int sources[8] = {lane_in_warp() % 4 * 2 + 0u, lane_in_warp() % 4 * 2 + 1u,
          lane_in_warp() % 4 * 2 + 8u, lane_in_warp() % 4 * 2 + 9u, lane_in_warp() % 4 * 2 + 16u,
          lane_in_warp() % 4 * 2 + 17u, lane_in_warp() % 4 * 2 + 24u, lane_in_warp() % 4 * 2 + 25u};
      for (int i = 0; i < 8; ++i) {
        passed[i] = lanes_read(exchange, passed[i], source_of_shuffle(sources[i], 32));
      }
      matrices.x = upsample(*(__local ushort_alias*)(shared_address(passed[1] + lane_in_warp() / 4 *
          2, (ulong)stage_2) & ~TAG_BITS),
          *(__local ushort_alias*)(shared_address(passed[0] + lane_in_warp() / 4 * 2,
          (ulong)stage_2) & ~TAG_BITS));
      matrices.y = upsample(*(__local ushort_alias*)(shared_address(passed[3] + lane_in_warp() / 4 *
          2, (ulong)stage_2) & ~TAG_BITS),
          *(__local ushort_alias*)(shared_address(passed[2] + lane_in_warp() / 4 * 2,
          (ulong)stage_2) & ~TAG_BITS));
      matrices.z = upsample(*(__local ushort_alias*)(shared_address(passed[5] + lane_in_warp() / 4 *
          2, (ulong)stage_2) & ~TAG_BITS),
          *(__local ushort_alias*)(shared_address(passed[4] + lane_in_warp() / 4 * 2,
          (ulong)stage_2) & ~TAG_BITS));
      matrices.w = upsample(*(__local ushort_alias*)(shared_address(passed[7] + lane_in_warp() / 4 *
          2, (ulong)stage_2) & ~TAG_BITS),
          *(__local ushort_alias*)(shared_address(passed[6] + lane_in_warp() / 4 * 2,
          (ulong)stage_2) & ~TAG_BITS));
      barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
      *target = matrices.x;
      *target_2 = matrices.y;
      *target_3 = matrices.z;
      *target_4 = matrices.w;
    }
  }
  #pragma unroll
  for (int i = 0; i < Sums_kDown; ++i) {
    uint a[4] = {0};
    uint* target = &a[0];
    uint* target_2 = &a[1];
    uint* target_3 = &a[2];
    uint* target_4 = &a[3];
    uint input = shared_address_(&stage->a[warp_row() + 16 * i + row][column]);
    {
      uint row_2 = input;
      uint4 matrices;
      barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
      uint passed[4] = {row_2, row_2, row_2, row_2};
      int sources[4] = {lane_in_warp() / 4 + 0u, lane_in_warp() / 4 + 8u, lane_in_warp() / 4 + 16u,
          lane_in_warp() / 4 + 24u};
      for (int i_2 = 0; i_2 < 4; ++i_2) {
        passed[i_2] = lanes_read(exchange, passed[i_2], source_of_shuffle(sources[i_2], 32));
      }
      matrices.x = *(__local uint_alias*)(shared_address(passed[0] + lane_in_warp() % 4 * 4,
          (ulong)stage_2) & ~TAG_BITS);
      matrices.y = *(__local uint_alias*)(shared_address(passed[1] + lane_in_warp() % 4 * 4,
          (ulong)stage_2) & ~TAG_BITS);
      matrices.z = *(__local uint_alias*)(shared_address(passed[2] + lane_in_warp() % 4 * 4,
          (ulong)stage_2) & ~TAG_BITS);
      matrices.w = *(__local uint_alias*)(shared_address(passed[3] + lane_in_warp() % 4 * 4,
          (ulong)stage_2) & ~TAG_BITS);
      barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
      *target = matrices.x;
      *target_2 = matrices.y;
      *target_3 = matrices.z;
      *target_4 = matrices.w;
    }
    #pragma unroll
    for (int j = 0; j < Sums_kAcross; ++j) {
      float* target_5 = &self->tiles[i][j][0];
      float* target_6 = &self->tiles[i][j][1];
      float* target_7 = &self->tiles[i][j][2];
      float* target_8 = &self->tiles[i][j][3];
      {
        uint4 a_2 = (uint4)(a[0], a[1], a[2], a[3]);
        uint2 b_2 = (uint2)(b[j][0], b[j][1]);
        float4 c = (float4)(*target_5, *target_6, *target_7, *target_8);
        float4 d;
        float2 sums = (float2)(c.x, c.y);
        float2 sums_2 = (float2)(c.z, c.w);
        #pragma unroll 1
        for (int i_2 = 0; i_2 < 4; ++i_2) {
          uint passed[8] = {a_2.x, a_2.y, b_2.x, b_2.x, a_2.z, a_2.w, b_2.y, b_2.y};
          int sources[8] = {(lane_in_warp() & 28) + (uint)i_2, (lane_in_warp() & 28) + (uint)i_2,
              lane_in_warp() % 4 * 8 + (uint)i_2, lane_in_warp() % 4 * 8 + 4 + (uint)i_2,
              (lane_in_warp() & 28) + (uint)i_2, (lane_in_warp() & 28) + (uint)i_2,
              lane_in_warp() % 4 * 8 + (uint)i_2, lane_in_warp() % 4 * 8 + 4 + (uint)i_2};
          for (int i_3 = 0; i_3 < 8; ++i_3) {
            passed[i_3] = lanes_read(exchange, passed[i_3], source_of_shuffle(sources[i_3], 32));
          }
          sums.x = matrix_dot_f16_f16(passed[0], passed[2], sums.x);
          sums.y = matrix_dot_f16_f16(passed[0], passed[3], sums.y);
          sums_2.x = matrix_dot_f16_f16(passed[1], passed[2], sums_2.x);
          sums_2.y = matrix_dot_f16_f16(passed[1], passed[3], sums_2.y);
          sums.x = matrix_dot_f16_f16(passed[4], passed[6], sums.x);
          sums.y = matrix_dot_f16_f16(passed[4], passed[7], sums.y);
          sums_2.x = matrix_dot_f16_f16(passed[5], passed[6], sums_2.x);
          sums_2.y = matrix_dot_f16_f16(passed[5], passed[7], sums_2.y);
        }
        d = (float4)(sums.x, sums.y, sums_2.x, sums_2.y);
        *target_5 = d.x;
        *target_6 = d.y;
        *target_7 = d.z;
        *target_8 = d.w;
      }
    }
  }
}

// Lane 4g + t has columns 2t and 2t + 1 of rows g and g + 8 of each tile.
static __attribute__((always_inline)) void Sums_store(const Sums* self, __global float_alias* c,
    int n) {
  __global float_alias* first = warp_corner(c, n) + (uint)get_local_id(0) % 32 / 4 * n +
      (uint)get_local_id(0) % 4 * 2;
  #pragma unroll
  for (int i = 0; i < 2 * Sums_kDown; ++i) {
    #pragma unroll
    for (int j = 0; j < Sums_kAcross; ++j) {
      *(__global float2*)(first + 8 * i * n + 8 * j) = (float2)(self->tiles[i / 2][j][i % 2 * 2],
          self->tiles[i / 2][j][i % 2 * 2 + 1]);
    }
  }
}

// Rung 2: the instructions beneath those fragments.
__kernel void with_mma(int n, int k, __global const half__alias* a, __global const half__alias* b,
    __global float_alias* c) {
  __local uint exchange[1024] __attribute__((aligned(16)));
  __local Stage stage;
  Sums sums = make_Sums();
  keep_shared(&stage);
  for (int start = 0; start < k; start += kDepth) {
    fill_false(&stage, n, k, a, b, start, &stage);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    Sums_add(&sums, &stage, exchange, &stage);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
  Sums_store(&sums, c, n);
}

static void copy_eight_true(__local half_* to, __global const half__alias* from,
    __local Stage* stages) {
  if (true) {
    uint input = shared_address_(to);
    __global const half__alias* input_2 = from;
    *(__local uint4*)(shared_address(input, (ulong)stages) & ~TAG_BITS) =
        *(__global const uint4*)input_2;
  } else {
    *(__local uint4*)to = *(__global const uint4*)from;
  }
}

// Each thread copies eight elements of each factor.
static void fill_true(__local Stage* stage, int n, int k, __global const half__alias* a,
    __global const half__alias* b, int start, __local Stage* stages) {
  const int a_row = (uint)get_local_id(0) / 2;
  const int a_column = (uint)get_local_id(0) % 2 * 8;
  const int b_row = (uint)get_local_id(0) / 16;
  const int b_column = (uint)get_local_id(0) % 16 * 8;
  copy_eight_true(&stage->a[a_row][a_column], a + ((uint)get_group_id(1) * kTile + a_row) * k +
      start + a_column, stages);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  copy_eight_true(&stage->b[b_row][b_column], b + (start + b_row) * n + (uint)get_group_id(0) *
      kTile + b_column, stages);
}

static void Lambda_call(const Lambda* self, int step, __local Stage* stages) {
  end_of_round();
  if (step < *self->steps) {
    fill_true(&stages[step % kStages], *self->n, *self->k, *self->a, *self->b, step * kDepth,
        stages);
  }
  end_of_round();
  ptx_cp_async_commit_group();
}

static __attribute__((always_inline)) void Sums_add_2(Sums* self, __local const Stage* stage,
    __local uint* exchange, __local Stage* stages) {
  const int row = (uint)get_local_id(0) % 16;
  const int column = (uint)get_local_id(0) % 32 / 16 * 8;
  uint b[Sums_kAcross][2] = {0};
  #pragma unroll
  for (int j = 0; j < Sums_kAcross; j += 2) {
    uint* target = &b[j][0];
    uint* target_2 = &b[j][1];
    uint* target_3 = &b[j + 1][0];
    uint* target_4 = &b[j + 1][1];
    uint input = shared_address_(&stage->b[row][warp_column() + 8 * j + column]);
    {
      uint row_2 = input;
      uint4 matrices;
      barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
      uint passed[8] = {row_2, row_2, row_2, row_2, row_2, row_2, row_2, row_2};
      int sources[8] = {lane_in_warp() % 4 * 2 + 0u, lane_in_warp() % 4 * 2 + 1u,
          lane_in_warp() % 4 * 2 + 8u, lane_in_warp() % 4 * 2 + 9u, lane_in_warp() % 4 * 2 + 16u,
          lane_in_warp() % 4 * 2 + 17u, lane_in_warp() % 4 * 2 + 24u, lane_in_warp() % 4 * 2 + 25u};
      for (int i = 0; i < 8; ++i) {
        passed[i] = lanes_read(exchange, passed[i], source_of_shuffle(sources[i], 32));
      }
      matrices.x = upsample(*(__local ushort_alias*)(shared_address(passed[1] + lane_in_warp() / 4 *
          2, (ulong)stages) & ~TAG_BITS),
          *(__local ushort_alias*)(shared_address(passed[0] + lane_in_warp() / 4 * 2,
          (ulong)stages) & ~TAG_BITS));
      matrices.y = upsample(*(__local ushort_alias*)(shared_address(passed[3] + lane_in_warp() / 4 *
          2, (ulong)stages) & ~TAG_BITS),
          *(__local ushort_alias*)(shared_address(passed[2] + lane_in_warp() / 4 * 2,
          (ulong)stages) & ~TAG_BITS));
      matrices.z = upsample(*(__local ushort_alias*)(shared_address(passed[5] + lane_in_warp() / 4 *
          2, (ulong)stages) & ~TAG_BITS),
          *(__local ushort_alias*)(shared_address(passed[4] + lane_in_warp() / 4 * 2,
          (ulong)stages) & ~TAG_BITS));
      matrices.w = upsample(*(__local ushort_alias*)(shared_address(passed[7] + lane_in_warp() / 4 *
          2, (ulong)stages) & ~TAG_BITS),
          *(__local ushort_alias*)(shared_address(passed[6] + lane_in_warp() / 4 * 2,
          (ulong)stages) & ~TAG_BITS));
      barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
      *target = matrices.x;
      *target_2 = matrices.y;
      *target_3 = matrices.z;
      *target_4 = matrices.w;
    }
  }
  #pragma unroll
  for (int i = 0; i < Sums_kDown; ++i) {
    uint a[4] = {0};
    uint* target = &a[0];
    uint* target_2 = &a[1];
    uint* target_3 = &a[2];
    uint* target_4 = &a[3];
    uint input = shared_address_(&stage->a[warp_row() + 16 * i + row][column]);
    {
      uint row_2 = input;
      uint4 matrices;
      barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
      uint passed[4] = {row_2, row_2, row_2, row_2};
      int sources[4] = {lane_in_warp() / 4 + 0u, lane_in_warp() / 4 + 8u, lane_in_warp() / 4 + 16u,
          lane_in_warp() / 4 + 24u};
      for (int i_2 = 0; i_2 < 4; ++i_2) {
        passed[i_2] = lanes_read(exchange, passed[i_2], source_of_shuffle(sources[i_2], 32));
      }
      matrices.x = *(__local uint_alias*)(shared_address(passed[0] + lane_in_warp() % 4 * 4,
          (ulong)stages) & ~TAG_BITS);
      matrices.y = *(__local uint_alias*)(shared_address(passed[1] + lane_in_warp() % 4 * 4,
          (ulong)stages) & ~TAG_BITS);
      matrices.z = *(__local uint_alias*)(shared_address(passed[2] + lane_in_warp() % 4 * 4,
          (ulong)stages) & ~TAG_BITS);
      matrices.w = *(__local uint_alias*)(shared_address(passed[3] + lane_in_warp() % 4 * 4,
          (ulong)stages) & ~TAG_BITS);
      barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
      *target = matrices.x;
      *target_2 = matrices.y;
      *target_3 = matrices.z;
      *target_4 = matrices.w;
    }
    #pragma unroll
    for (int j = 0; j < Sums_kAcross; ++j) {
      float* target_5 = &self->tiles[i][j][0];
      float* target_6 = &self->tiles[i][j][1];
      float* target_7 = &self->tiles[i][j][2];
      float* target_8 = &self->tiles[i][j][3];
      {
        uint4 a_2 = (uint4)(a[0], a[1], a[2], a[3]);
        uint2 b_2 = (uint2)(b[j][0], b[j][1]);
        float4 c = (float4)(*target_5, *target_6, *target_7, *target_8);
        float4 d;
        float2 sums = (float2)(c.x, c.y);
        float2 sums_2 = (float2)(c.z, c.w);
        #pragma unroll 1
        for (int i_2 = 0; i_2 < 4; ++i_2) {
          uint passed[8] = {a_2.x, a_2.y, b_2.x, b_2.x, a_2.z, a_2.w, b_2.y, b_2.y};
          int sources[8] = {(lane_in_warp() & 28) + (uint)i_2, (lane_in_warp() & 28) + (uint)i_2,
              lane_in_warp() % 4 * 8 + (uint)i_2, lane_in_warp() % 4 * 8 + 4 + (uint)i_2,
              (lane_in_warp() & 28) + (uint)i_2, (lane_in_warp() & 28) + (uint)i_2,
              lane_in_warp() % 4 * 8 + (uint)i_2, lane_in_warp() % 4 * 8 + 4 + (uint)i_2};
          for (int i_3 = 0; i_3 < 8; ++i_3) {
            passed[i_3] = lanes_read(exchange, passed[i_3], source_of_shuffle(sources[i_3], 32));
          }
          sums.x = matrix_dot_f16_f16(passed[0], passed[2], sums.x);
          sums.y = matrix_dot_f16_f16(passed[0], passed[3], sums.y);
          sums_2.x = matrix_dot_f16_f16(passed[1], passed[2], sums_2.x);
          sums_2.y = matrix_dot_f16_f16(passed[1], passed[3], sums_2.y);
          sums.x = matrix_dot_f16_f16(passed[4], passed[6], sums.x);
          sums.y = matrix_dot_f16_f16(passed[4], passed[7], sums.y);
          sums_2.x = matrix_dot_f16_f16(passed[5], passed[6], sums_2.x);
          sums_2.y = matrix_dot_f16_f16(passed[5], passed[7], sums_2.y);
        }
        d = (float4)(sums.x, sums.y, sums_2.x, sums_2.y);
        *target_5 = d.x;
        *target_6 = d.y;
        *target_7 = d.z;
        *target_8 = d.w;
      }
    }
  }
}

// Rung 3: three steps are on their way to shared memory while one is multiplied.
__kernel void with_stages(int n, int k, __global const half__alias* a,
    __global const half__alias* b, __global float_alias* c) {
  __local uint exchange[1024] __attribute__((aligned(16)));
  __local Stage stages[kStages];
  Sums sums = make_Sums();
  const int steps = k / kDepth;
  // Past the end the groups are empty, so that the same number is always in flight.
  const Lambda request = {&steps, &n, &k, &a, &b};
  keep_shared(&stages);
  for (int step = 0; step < kStages - 1; ++step) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    Lambda_call(&request, step, stages);
  }
  for (int step = 0; step < steps; ++step) {
    ptx_cp_async_wait_group_2();
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    Lambda_call(&request, step + kStages - 1, stages);
    Sums_add_2(&sums, &stages[step % kStages], exchange, stages);
  }
  Sums_store(&sums, c, n);
}

// These fail to compile if a struct is not laid out as in CUDA.
typedef char fragment_accumulator_16_16_16_float_void_has_cuda_size[sizeof(fragment_accumulator_16_16_16_float_void) == 32 ? 1 : -1];
typedef char half_has_cuda_size[sizeof(half_) == 2 ? 1 : -1];
typedef char Stage_has_cuda_size[sizeof(Stage) == 10496 ? 1 : -1];
typedef char fragment_matrix_b_16_16_16_half_row_major_has_cuda_size[sizeof(fragment_matrix_b_16_16_16_half_row_major) == 32 ? 1 : -1];
typedef char fragment_matrix_a_16_16_16_half_row_major_has_cuda_size[sizeof(fragment_matrix_a_16_16_16_half_row_major) == 32 ? 1 : -1];
typedef char Neighbours_has_cuda_size[sizeof(Neighbours) == 8 ? 1 : -1];
typedef char Sums_has_cuda_size[sizeof(Sums) == 256 ? 1 : -1];

// Support code: what CUDA has and OpenCL lacks, and remedies for the faults of drivers.

#pragma clang optimize on

// A sum, since a pointer may stand just before an array that lies at address 0.
ulong tag_local(ulong address) {
  ulong tagged = TAG_local + address;
#ifdef __NV_CL_C_VERSION
  // Otherwise the variable's name ends up in loads from other spaces, which the assembler refuses.
  __asm__("mov.b64 %0, %0;" : "+l"(tagged));
#endif
  return tagged;
}

// The tagged pointer that has these low bits and lies near `anchor`, which is in shared memory too.
ulong shared_address(uint low_bits, ulong anchor) {
#if defined(CUPORT_NVIDIA) || defined(CUPORT_AMD)
  return TAG_local + low_bits;
#else
  return TAG_local + anchor + (int)(low_bits - (uint)anchor);
#endif
}

uint thread_in_block(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
         get_local_id(0);
}

uint lane_in_warp(void) {
#ifdef CUPORT_NVIDIA
  return __nvvm_read_ptx_sreg_laneid();
#else
  return thread_in_block() % 32;
#endif
}

uint warp_in_block(void) { return thread_in_block() / 32; }

uint threads_in_block(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

uint lanes_read(__local uint* exchange, uint value, uint lane) {
  exchange[thread_in_block()] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint source = warp_in_block() * 32 + lane % 32;
  const uint result = source < threads_in_block() ? exchange[source] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  return result;
}

uint source_of_shuffle(uint lane, uint width) {
  return (lane_in_warp() & -width) | (lane & (width - 1));
}

// AMD's GPUs compute in half precision, singly and in pairs.
#ifdef __AMDGCN__
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define half_bits(value) as_ushort((half)(value))
// The zero costs nothing, but is known only late. Until then the word stays whole, so the compiler
// sees that cuda_fp16.h takes it apart only to put it together again.
#define half_pair_bits(pair) (as_uint(pair) + __builtin_amdgcn_wavefrontsize() % 2)
#endif

float half_to_float(ushort bits) {
#ifdef CUPORT_NVIDIA
  float value;
  __asm__("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
#elif defined(half_bits)
  return as_half(bits);
#else
  return vload_half(0, (const half*)&bits);
#endif
}

float matrix_dot_f16_f16(uint a, uint b, float sum) {
  sum += half_to_float(a) * half_to_float(b);
  return sum + half_to_float(a >> 16) * half_to_float(b >> 16);
}

// Unless its address escapes, CPU drivers may optimise a __local variable as if it were private.
void keep_shared(volatile __local const void* variable) {
#if !defined(CUPORT_NVIDIA) && !defined(CUPORT_AMD)
  volatile ulong escaped = (ulong)variable;
#endif
}

// PoCL mistakes a branch at the end of a loop with barriers for one that all work-items take.
// Its optimiser can bring that shape back, so it is off for the rest of the file.
#ifdef POCL_DEVICE_ADDRESS_BITS
#pragma clang optimize off
#endif
void end_of_round(void) {
#if !defined(CUPORT_NVIDIA) && !defined(CUPORT_AMD)
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

#ifdef CUPORT_NVIDIA
#define PTX_INLINE __attribute__((always_inline))
#else
#define PTX_INLINE
#endif

PTX_INLINE
void ptx_cp_async_commit_group(void) {
#if CUPORT_NVIDIA >= 80
  __asm__ volatile("cp.async.commit_group;"
          :
          :
          : "memory");
#endif
}

PTX_INLINE
void ptx_cp_async_wait_group_2(void) {
#if CUPORT_NVIDIA >= 80
  __asm__ volatile("cp.async.wait_group 2;"
          :
          :
          : "memory");
#endif
}
