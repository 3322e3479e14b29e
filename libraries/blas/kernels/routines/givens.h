// Constructs plane rotations. It is OpenCL C and C++ alike, since the numbers may lie on the device
// or on the host. Whoever includes it defines Real.

// A construction's numbers, in the order of its routine's operands. Each has two parts.
typedef struct {
  Real at[9][2];
  int unwritten; // A bit for each that must keep its value.
} Rotation;

// a, b, c and s. With real numbers, b receives one from which both c and s can be recovered.
static inline void construct_real(Rotation* r) {
  const Real a = r->at[0][0], b = r->at[1][0],
             radius = copysign(hypot(a, b), fabs(a) > fabs(b) ? a : b);
  const Real c = radius == 0 ? 1 : a / radius, s = radius == 0 ? 0 : b / radius;
  r->at[0][0] = radius;
  r->at[1][0] = fabs(a) > fabs(b) || radius == 0 ? s : c == 0 ? 1 : 1 / c;
  r->at[2][0] = c;
  r->at[3][0] = s;
}

static inline void construct_complex(Rotation* r) {
  const Real b[2] = {r->at[1][0], r->at[1][1]};
  const Real size = hypot(r->at[0][0], r->at[0][1]), radius = hypot(size, hypot(b[0], b[1]));
  const Real x = r->at[0][0] / size, y = r->at[0][1] / size;
  r->at[0][0] = size == 0 ? b[0] : x * radius;
  r->at[0][1] = size == 0 ? b[1] : y * radius;
  r->at[2][0] = size == 0 ? 0 : size / radius;
  r->at[3][0] = size == 0 ? 1 : (x * b[0] + y * b[1]) / radius;
  r->at[3][1] = size == 0 ? 0 : (y * b[0] - x * b[1]) / radius;
  r->unwritten = 1 << 1;
}

// The flag says which elements of the matrix are implied: -2 all, -1 none, 0 the diagonal, and 1
// the others.
typedef struct {
  int flag;
  Real h11, h21, h12, h22, d1, d2, x;
} Modified;

// Clears y in the vector (sqrt(d1) x, sqrt(d2) y). All zeros where that is impossible.
static inline Modified eliminate(Real d1, Real d2, Real x, Real y) {
  const Real first = d1 * x * x, second = d2 * y * y;
  const Modified none = {-1, 0, 0, 0, 0, 0, 0, 0};
  if (d1 < 0) return none;
  if (fabs(first) > fabs(second)) {
    const Real h21 = -y / x, h12 = d2 * y / (d1 * x), growth = 1 - h12 * h21;
    const Modified made = {0, 1, h21, h12, 1, d1 / growth, d2 / growth, x * growth};
    return growth <= 0 ? none : made;
  }
  const Real h11 = d1 * x / (d2 * y), h22 = x / y, growth = 1 + h11 * h22;
  const Modified made = {1, h11, -1, 1, h22, d2 / growth, d1 / growth, y * growth};
  return second < 0 ? none : made;
}

// Brings a weight to between 2^-24 and 2^24. Returns the factor for its row of the matrix.
static inline Real rescale(Real* weight) {
  Real factor = 1;
  while (*weight != 0 && isfinite(*weight) &&
         (fabs(*weight) <= 0x1p-24F || fabs(*weight) >= 0x1p24F)) {
    const Real step = fabs(*weight) < 1 ? 0x1p-12F : 0x1p12F;
    *weight /= step * step;
    factor *= step;
  }
  return factor;
}

// d1, d2, x1, y1, the flag, and the matrix by columns.
static inline void construct_modified(Rotation* r) {
  if (r->at[0][0] >= 0 && r->at[1][0] * r->at[3][0] == 0) {
    r->at[4][0] = -2;
    r->unwritten = ~(1 << 4);
    return;
  }
  Modified made = eliminate(r->at[0][0], r->at[1][0], r->at[2][0], r->at[3][0]);
  const Real upper = rescale(&made.d1), under = rescale(&made.d2);
  if (upper != 1 || under != 1) made.flag = -1;
  r->at[0][0] = made.d1;
  r->at[1][0] = made.d2;
  r->at[2][0] = made.x * upper;
  r->at[4][0] = made.flag;
  r->at[5][0] = made.h11 * upper;
  r->at[6][0] = made.h21 * under;
  r->at[7][0] = made.h12 * upper;
  r->at[8][0] = made.h22 * under;
  r->unwritten = 1 << 3 | (made.flag == 0 ? 1 << 5 | 1 << 8 : made.flag == 1 ? 1 << 6 | 1 << 7 : 0);
}

static inline void construct(Rotation* r, bool is_modified, bool is_complex) {
  if (is_modified)
    construct_modified(r);
  else if (is_complex)
    construct_complex(r);
  else
    construct_real(r);
}
