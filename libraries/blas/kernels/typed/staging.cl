// How the typed family brings an operand's tile to local memory, and from there to the fragments.
//
// An operand is lines of k elements: the rows of op(A), or the columns of op(B). In memory it is
// rows of vectors, which run along k if it lies ACROSS, and along the lines if not. A stage keeps
// that direction, so that no load or store is scattered. But every instruction wants neighbouring
// k in one word. So where the rows run along the lines, a BUNDLE of them is woven into one row of
// such words on the way, unless ldmatrix can transpose them later.

typedef struct {
  // Known when compiling.
  bool is_b, is_across, is_wide;
  int bundle;
  int vectors, bundles; // Of a stage in global memory: a row's length, and the bundles of rows.
  int pitch;            // Of a row in local memory, in vectors.

  int lines; // How many of the operand's lines exist from the tile's first on.
  long ld;
  int first_bundle, vector;     // Where this work-item's first load lies in a stage.
  __global const Element* from; // That load, in the next stage.
} Loader;

#define VECTORS_OF(across, tile) (((across) ? TILE_K : (tile)) / PER_VECTOR)
#define LOADS_OF(tile, bundle)                                                                     \
  (((tile) * TILE_K / PER_VECTOR / (bundle) + GROUP_SIZE - 1) / GROUP_SIZE * (bundle))
#define MOST_LOADS LARGER(LOADS_OF(TILE_M, A_BUNDLE), LOADS_OF(TILE_N, B_BUNDLE))

// Rows between a work-item's loads are other work-items'.
INLINE int leap_of(const Loader* loader) { return GROUP_SIZE / loader->vectors; }

// NVIDIA's compiler unrolls before it knows a Loader's fields, so the bound must be a literal.
#define FOR_EACH_LOAD(i, loader)                                                                   \
  UNROLLED for (int i = 0; i < MOST_LOADS; ++i)                                                    \
    if (i / (loader)->bundle * leap_of(loader) < (loader)->bundles)

INLINE Loader loader_of(bool is_b, __global const Element* matrix, long ld, int first_line,
                        int lines, int k_begin) {
  const bool is_across = is_b ? B_ACROSS : A_ACROSS;
  const int tile = is_b ? TILE_N : TILE_M, bundle = is_b ? B_BUNDLE : A_BUNDLE;
  const uint vectors = VECTORS_OF(is_across, tile), item = get_local_id(0);
  const long row = (long)(is_across ? first_line : k_begin) + item / vectors * bundle;
  const long column = (long)(is_across ? k_begin : first_line) + item % vectors * PER_VECTOR;
  const Loader loader = {is_b,
                         is_across,
                         is_b ? B_WIDE : A_WIDE,
                         bundle,
                         vectors,
                         is_across ? tile : TILE_K / bundle,
                         is_b ? B_PITCH : A_PITCH,
                         lines - first_line,
                         ld,
                         item / vectors,
                         item % vectors,
                         matrix + row * ld + column};
  return loader;
}

// A stage may have fewer loads than the group has work-items.
INLINE bool has_share(const Loader* loader) {
  return leap_of(loader) <= loader->bundles || loader->first_bundle < loader->bundles;
}

// The row of load `i`, counted from that of the first.
INLINE int row_of(const Loader* loader, int i) {
  return i / loader->bundle * leap_of(loader) * loader->bundle + i % loader->bundle;
}

// How many elements exist from the start of load `i` on, when `k_left` of k remains.
INLINE int count_of(const Loader* loader, int i, int k_left) {
  const int rows = loader->is_across ? loader->lines : k_left;
  const int columns = loader->is_across ? k_left : loader->lines;
  const bool exists = loader->first_bundle * loader->bundle + row_of(loader, i) < rows;
  return exists && has_share(loader) ? columns - loader->vector * PER_VECTOR : 0;
}

INLINE int place_in_stage(const Loader* loader, int i) {
  return (loader->first_bundle + i / loader->bundle * leap_of(loader)) * loader->pitch +
         loader->vector * loader->bundle + i % loader->bundle;
}

INLINE void advance(Loader* loader) { loader->from += loader->is_across ? TILE_K : TILE_K * loader->ld; }

#if ASYNC

INLINE void start_stage(Loader* loader, __local Vector* stage, int k_left) {
  FOR_EACH_LOAD(i, loader) {
    start_copy(local_address(stage + place_in_stage(loader, i)),
               loader->from + row_of(loader, i) * loader->ld, 4, has_share(loader),
               count_of(loader, i, k_left) > 0);
  }
  advance(loader);
}

#else

INLINE void fetch(Loader* loader, Vector held[MOST_LOADS], int k_left) {
  FOR_EACH_LOAD(i, loader) {
    held[i] = load_vector(loader->from + row_of(loader, i) * loader->ld,
                          count_of(loader, i, k_left), loader->is_wide);
  }
  advance(loader);
}

// The word that holds element `x` of each of a bundle's rows.
INLINE uint woven(const Vector* rows, int x) {
  uint word = 0;
#if PER_WORD > 1
  const int bits = 8 * ELEMENT_BYTES;
  UNROLLED for (int row = 0; row < PER_WORD; ++row)
    word |= (uint)(Element)(quarter_of(rows[row], x / PER_WORD) >> x % PER_WORD * bits)
            << row * bits;
#endif
  return word;
}

INLINE void stash(const Loader* loader, const Vector held[MOST_LOADS], __local Vector* stage) {
  if (!has_share(loader)) return;
  FOR_EACH_LOAD(i, loader) {
    const int piece = i % loader->bundle, x = 4 * piece;
    const Vector* rows = held + i - piece;
    const Vector own = held[i];
    stage[place_in_stage(loader, i)] =
        loader->bundle == 1 ? (Vector)(rounded(own.x), rounded(own.y), rounded(own.z), rounded(own.w))
                            : (Vector)(woven(rows, x), woven(rows, x + 1), woven(rows, x + 2),
                                       woven(rows, x + 3));
  }
}

#endif

// Words that passed through registers were rounded there.
INLINE Word prepared(Word word) { return ASYNC && TYPE == TF32 ? rounded(word) : word; }

INLINE Fragment fragment_of(Vector first, Vector second) {
  Fragment fragment;
  UNROLLED for (int w = 0; w < FRAGMENT_WORDS; ++w)
    fragment.at[w] = prepared(word_of(w < VECTOR_WORDS ? first : second, w % VECTOR_WORDS));
  return fragment;
}

// The fragment of the 16 lines from `line` on, for one step of a stage.
INLINE Fragment load_fragment(const Loader* loader, __local const Vector* stage, int line,
                              int step) {
  const uint lane = get_local_id(0) % LANES;
  const int pitch = loader->pitch, word = step * STEP_WORDS;
  const bool is_b = loader->is_b;
#if INSTRUCTION == MMA && TYPE != DOUBLE
  // Each eight lanes name the rows of the matrix that becomes one word of the fragment.
  const int first = line + line_of(0, lane / 8, is_b), along_k = word + word_in(0, lane / 8, is_b);
  if (loader->is_across)
    return fragment_of(load_matrices(stage + (first + lane % 8) * pitch + along_k / 4, false), 0);
  if (PER_WORD == 2)
    return fragment_of(load_matrices(stage + (2 * along_k + lane % 8) * pitch + first / 8, true), 0);
#elif INSTRUCTION == MFMA || INSTRUCTION == WMMA
  if (loader->is_across) {
    stage += (line + line_of(lane, 0, is_b)) * pitch + word / VECTOR_WORDS +
             (uint)word_in(lane, 0, is_b) / VECTOR_WORDS;
    return fragment_of(stage[0], stage[FRAGMENT_WORDS / VECTOR_WORDS - 1]);
  }
#endif
  Fragment fragment;
  UNROLLED for (int w = 0; w < FRAGMENT_WORDS; ++w) {
    const int x = line + line_of(lane, w, is_b), p = word + word_in(lane, w, is_b);
    const int at = loader->is_across ? x * pitch * VECTOR_WORDS + p : p * pitch * VECTOR_WORDS + x;
    fragment.at[w] = prepared(((__local const Word*)stage)[at]);
  }
  return fragment;
}
