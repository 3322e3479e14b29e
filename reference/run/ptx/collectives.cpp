// The meanings of the PTX instructions whose results depend on the sources of a whole warp.
#include "reference/run/ptx/instruction.h"

#include <cmath>
#include <cstdio>

namespace cuport::reference::ptx {
namespace {

using Offers = std::array<const Word*, 32>;

Word offered(const Offers& lanes, unsigned lane, unsigned index) {
  return lanes[lane] != nullptr ? lanes[lane][index] : 0;
}

// A lane's sources are its registers of A, then of B, then of C.
class MatrixProduct {
public:
  MatrixProduct(const Instruction& instruction, const Offers& lanes)
      : instruction_(instruction), lanes_(lanes), bits_(instruction.type(1).bits),
        per_register_(std::max(32 / bits_, 1U)) {
    for (const std::string& word : instruction.modifiers)
      std::sscanf(word.c_str(), "m%un8k%u", &rows_, &depth_);
    first_of_b_ = rows_ * depth_ / per_register_ / 32;
    first_of_c_ = first_of_b_ + 8 * depth_ / per_register_ / 32;
  }

  void run(unsigned lane, Word* results) const {
    const Format &to = instruction_.type(0), &added = instruction_.type(3);
    for (unsigned i = 0; i < rows_ / 4; ++i) {
      const Word c = added.bits == 16 ? offered(lanes_, lane, first_of_c_ + i / 2) >> i % 2 * 16
                                      : offered(lanes_, lane, first_of_c_ + i);
      const Word d = element(lane / 4 + i / 2 * 8, lane % 4 * 2 + i % 2, c);
      if (to.bits != 16)
        results[i] = d;
      else
        results[i / 2] = i % 2 == 0 ? d : results[i / 2] | d << 16;
    }
  }

private:
  // k runs through a register, then through four lanes, and then on to the next registers.
  Word factor(unsigned group, unsigned k, unsigned first, unsigned stride) const {
    const unsigned lane = 4 * group + k / per_register_ % 4;
    return offered(lanes_, lane, first + k / per_register_ / 4 * stride) >>
           k % per_register_ * bits_;
  }

  Word element(unsigned row, unsigned column, Word c) const {
    const Format &to = instruction_.type(0), &left = instruction_.type(1),
                 &right = instruction_.type(2);
    Real real = to.is_real() ? instruction_.type(3).real(c) : 0;
    Exact whole = to.is_real() ? 0 : to.integer(c);
    for (unsigned k = 0; k < depth_; ++k) {
      const Word a = factor(row % 8, k, row / 8, rows_ / 8), b = factor(column, k, first_of_b_, 1);
      if (to.is_real())
        real += left.real(a) * right.real(b);
      else
        whole += instruction_.has("xor") ? (a ^ b) & 1 : left.integer(a) * right.integer(b);
    }
    if (to.is_real()) return to.rounded(real);
    return static_cast<Word>(instruction_.has("satfinite") ? to.saturated(whole) : whole);
  }

  const Instruction& instruction_;
  const Offers& lanes_;
  unsigned bits_, per_register_, rows_ = 0, depth_ = 0, first_of_b_ = 0, first_of_c_ = 0;
};

Word reduced(const Instruction& instruction, const Offers& lanes, unsigned self) {
  const Format& type = instruction.type();
  Exact total = type.integer(lanes[self][0]);
  for (unsigned lane = 0; lane < 32; ++lane) {
    if (lane == self || (lanes[self][1] >> lane & 1) == 0 || lanes[lane] == nullptr) continue;
    const Exact value = type.integer(lanes[lane][0]);
    total = instruction.has("add")   ? total + value
            : instruction.has("min") ? std::min(total, value)
            : instruction.has("max") ? std::max(total, value)
            : instruction.has("and") ? total & value
            : instruction.has("or")  ? total | value
                                     : total ^ value;
  }
  return static_cast<Word>(total);
}

} // namespace

void combine(const Instruction& instruction, const Offers& lanes, unsigned lane, Word* results) {
  if (instruction.is("mma")) return MatrixProduct(instruction, lanes).run(lane, results);
  const auto at = [&](unsigned row, unsigned column) {
    return low_bits(offered(lanes, 4 * row + column / 2, 0) >> column % 2 * 16, 16);
  };
  results[0] = instruction.is("redux")
                   ? reduced(instruction, lanes, lane)
                   : at(lane % 4 * 2, lane / 4) | at(lane % 4 * 2 + 1, lane / 4) << 16;
}

} // namespace cuport::reference::ptx
