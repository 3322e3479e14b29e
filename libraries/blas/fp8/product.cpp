#include "libraries/blas/fp8/product.h"

#include "libraries/blas/api/elementwise.h"

namespace cuport::blas {
namespace {

constexpr Index kRun = 8;       // The elements that the kernel `widen` takes at once.
constexpr Index kShortest = 16; // Pieces start at multiples of it, so their factors stay aligned.
constexpr Index kAlignment = 256;
// Up to here, more pieces would cost more in launches than their memory is worth.
constexpr double kFreeBytes = 4 << 20;

// How much of a product is done at a time. Its factors and sums lie in the scratch, in that order.
struct Piece {
  Index m, n, k, batch;

  Index bytes_of_a() const { return round_up(2 * m * k * batch, kAlignment); }
  Index bytes_of_b() const { return round_up(2 * k * n * batch, kAlignment); }
  Index ld_of_sums() const { return round_up(m, 4); }
  Index bytes() const { return bytes_of_a() + bytes_of_b() + 4 * ld_of_sums() * n * batch; }
  bool is_within(double limit) const {
    // Sides that repeat one member could overflow `bytes`.
    return (1.0 * m * k + 1.0 * k * n + 1.0 * m * n) * batch <= limit && bytes() <= limit;
  }

  // False if it is as small as can be.
  bool halve() {
    if (batch > 1) {
      batch = divide_up(batch, 2);
      return true;
    }
    Index& longest = k > std::max(m, n) ? k : m >= n ? m : n;
    if (longest <= kShortest) return false;
    longest = round_up(divide_up(longest, 2), kShortest);
    return true;
  }
};

double bytes_in(const View& view) {
  return 1.0 * view.rows * view.columns * (view.batch_step == 0 ? 1 : view.batch) *
         libraries::size_of_data_type(view.type);
}

// The part of a factor that lies in the scratch as halves.
class Widened {
public:
  Widened(cl_mem scratch, Index first_byte) : scratch_(scratch), first_byte_(first_byte) {}

  // A part that is there already is not widened again.
  View of(Call& call, const Program& program, View part) {
    const Index batch = part.batch;
    if (part.batch_step == 0) part.batch = 1;
    View halves =
        matrix_of(part.rows, part.columns, part.rows, part.rows * part.columns, part.batch);
    halves.type = CUDA_R_16F;
    halves.memory = scratch_;
    halves.offset = first_byte_ / 2;
    if (!part.is_empty() && std::exchange(held_, part.offset) != part.offset) {
      View runs = halves;
      runs.rows /= kRun;
      for_each_element(call, program, "widen", runs, false, part, halves);
    }
    halves.batch = batch;
    return halves;
  }

private:
  cl_mem scratch_;
  Index first_byte_;
  std::optional<Index> held_;
};

class Fp8Product {
public:
  Fp8Product(Call& call, const Multiplication& product, const Fp8Scales& scales, const Piece& piece,
             cl_mem scratch)
      : call_(call), given_(product), scales_(scales), piece_(piece), scratch_(scratch),
        program_(program_for(call, embedded::kFp8, CUDA_R_32F)) {}

  // Does the members of the batch that a piece has, from `first` on.
  void run(Index first) {
    const View& d = given_.c;
    const Index count = std::min(piece_.batch, d.batch - first), k = given_.a.columns;
    const View a = given_.a.transposed().members(first, count), b = given_.b.members(first, count);
    Widened wide_a(scratch_, 0), wide_b(scratch_, piece_.bytes_of_a());
    for (Index column = 0; column < d.columns; column += piece_.n) {
      for (Index row = 0; row < d.rows; row += piece_.m) {
        const Index m = std::min(piece_.m, d.rows - row);
        const Index n = std::min(piece_.n, d.columns - column);
        const View sums = sums_for(m, n, count);
        for (Index term = 0; term < k; term += piece_.k) {
          const Index terms = std::min(piece_.k, k - term);
          multiply(call_, {1, wide_a.of(call_, program_, a.block(term, row, terms, m)).transposed(),
                           wide_b.of(call_, program_, b.block(term, column, terms, n)),
                           term > 0 ? 1.0 : 0.0, sums});
        }
        finish(sums, row, column, first);
      }
    }
  }

private:
  View sums_for(Index m, Index n, Index count) const {
    View sums = matrix_of(m, n, piece_.ld_of_sums(), piece_.ld_of_sums() * n, count);
    sums.memory = scratch_;
    sums.offset = (piece_.bytes_of_a() + piece_.bytes_of_b()) / 4;
    return sums;
  }

  void finish(const View& sums, Index row, Index column, Index first) {
    const auto part = [&](const View& whole) {
      return whole.block(row, column, sums.rows, sums.columns).members(first, sums.batch);
    };
    const View d = part(given_.c);
    // Without a C of its own, D is that too, if it can be.
    const bool has_c = given_.addend.memory || !libraries::is_fp8(d.type);
    for_each_element(
        call_, program_, "finish", d, false, given_.a.columns > 0 ? given_.alpha : Scalar(0),
        scales_.a, scales_.b, sums, has_c ? given_.beta : Scalar(0), scales_.c,
        given_.addend.memory ? part(given_.addend) : d, cl_int{given_.bias.memory != nullptr},
        part(given_.bias), static_cast<cl_int>(given_.activation), scales_.d, d,
        cl_int{scales_.amax.memory != nullptr}, scales_.amax);
  }

  Call& call_;
  const Multiplication& given_;
  const Fp8Scales& scales_;
  Piece piece_;
  cl_mem scratch_;
  Program program_;
};

} // namespace

void multiply_fp8(Call& call, const Multiplication& product, const Fp8Scales& scales) {
  const View &a = product.a, &b = product.b, &d = product.c;
  supports((a.offset | b.offset) % kRun == 0, "A or B is misaligned within its allocation");
  const double limit =
      std::max(kFreeBytes, bytes_in(a) + bytes_in(b) + bytes_in(product.addend) + bytes_in(d));
  Piece piece = {d.rows, d.columns, a.columns, d.batch};
  cl_mem scratch = nullptr;
  do {
    if (piece.is_within(limit)) scratch = call.queue().keep_scratch(piece.bytes());
  } while (!scratch && piece.halve());
  runtime::require(scratch != nullptr, cudaErrorMemoryAllocation);

  if (const View& amax = scales.amax; amax.memory) {
    const float zero = 0;
    runtime::check(clEnqueueFillBuffer(call.queue().handle(), amax.memory, &zero, sizeof zero,
                                       amax.offset * sizeof zero, sizeof zero, 0, nullptr, nullptr),
                   "clear amax");
  }
  product_label = nullptr;
  Fp8Product pieces(call, product, scales, piece, scratch);
  for (Index first = 0; first < d.batch; first += piece.batch) pieces.run(first);
  if (!product_label) interop::label(product_label = "8-bit floats as halves");
}

} // namespace cuport::blas
