#include "libraries/rand/sequence.h"

#include <cuport/random/shapes.h>
#include <cuport/random/sobol.h>

#include <boost/random/detail/sobol_table.hpp>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cmath>
#include <numbers>

namespace cuport::random {
namespace {

using namespace __cuport;
using Table = boost::random::detail::qrng_tables::sobol;
static_assert(kSobolDimensions <= Table::max_dimension);

// The recurrence of Bratley and Fox, from a primitive polynomial and its first odd numbers.
template <class Word> void fill_directions(unsigned dimension, Word* directions) {
  constexpr unsigned kBits = Sobol<Word>::kBits;
  const unsigned polynomial = dimension == 0 ? 1 : Table::polynomial(dimension - 1);
  const unsigned degree = std::bit_width(polynomial) - 1;
  for (unsigned bit = 0; bit < kBits; ++bit) {
    if (dimension == 0 || bit < degree) {
      const Word odd = dimension == 0 ? 1 : Table::minit(dimension - 1, bit);
      directions[bit] = odd << (kBits - 1 - bit);
      continue;
    }
    directions[bit] = directions[bit - degree] >> degree;
    for (unsigned back = 1; back <= degree; ++back)
      if ((polynomial >> (degree - back) & 1) != 0) directions[bit] ^= directions[bit - back];
  }
}

// cuRAND's table has 20000 dimensions. A program that wants ours beyond the last must not go on
// with other bytes, so memory that cannot be read stands in their place.
void* table_with_guard(std::size_t bytes_each) {
  const auto page = static_cast<std::size_t>(getpagesize());
  const std::size_t filled = bytes_each * kSobolDimensions;
  const std::size_t open = (filled + page - 1) / page * page;
  void* start = mmap(nullptr, open + bytes_each * (20000 - kSobolDimensions), PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(start != MAP_FAILED && mprotect(start, open, PROT_READ | PROT_WRITE) == 0,
          CURAND_STATUS_ALLOCATION_FAILED);
  return static_cast<char*>(start) + (open - filled);
}

// The x above which the normal distribution has this much of its weight, by Halley's method.
double normal_tail(double chance) {
  double x = std::sqrt(-2 * std::log(2 * chance));
  for (int step = 0; step < 6; ++step) {
    const double density = std::exp(-x * x / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
    const double newton = (std::erfc(x / std::numbers::sqrt2) / 2 - chance) / density;
    x += newton / (1 - x * newton / 2);
  }
  return x;
}

// A call's output holds one dimension after another.
template <class Word> class SobolSequence final : public Sequence {
public:
  explicit SobolSequence(const Settings& settings) : dimensions_(settings.dimensions) {
    for (std::size_t i = 0; i < dimensions_.size(); ++i)
      dimensions_[i].start(sobol_directions<Word>() + i * Sobol<Word>::kBits, 0, settings.offset);
  }

  void bits(std::span<Word> out) override {
    fill(out, [](Word word) { return word; });
  }
  void uniform(std::span<float> out) override {
    fill(out, [](Word word) { return unit_float(word); });
  }
  void uniform(std::span<double> out) override {
    fill(out, [](Word word) { return unit_double(word); });
  }
  void normal(std::span<float> out) override {
    fill(out, [](Word word) { return normal_of<unsigned>(word >> (Sobol<Word>::kBits - 32)); });
  }
  void normal(std::span<double> out) override { fill(out, normal_of<Word>); }
  std::uint64_t position() const override { return dimensions_[0].index; }
  using Sequence::bits;

private:
  template <class Bits> static double normal_of(Bits word) {
    return (is_upper_tail(word) ? 1 : -1) * normal_tail(tail_chance(word));
  }

  template <class T> void fill(std::span<T> out, auto make) {
    require(out.size() % dimensions_.size() == 0, CURAND_STATUS_LENGTH_NOT_MULTIPLE);
    const std::size_t each = out.size() / dimensions_.size();
    for (std::size_t i = 0; i < out.size(); ++i)
      out[i] = static_cast<T>(make(dimensions_[i / each].next()));
  }

  std::vector<Sobol<Word>> dimensions_;
};

} // namespace

template <class Word> Word* sobol_directions() {
  static Word* const table = [] {
    constexpr std::size_t kBits = Sobol<Word>::kBits;
    auto* made = static_cast<Word*>(table_with_guard(kBits * sizeof(Word)));
    for (unsigned i = 0; i < kSobolDimensions; ++i) fill_directions(i, made + i * kBits);
    return made;
  }();
  return table;
}

template <class Word> std::unique_ptr<Sequence> sobol_sequence(const Settings& settings) {
  return std::make_unique<SobolSequence<Word>>(settings);
}

template unsigned* sobol_directions();
template unsigned long long* sobol_directions();
template std::unique_ptr<Sequence> sobol_sequence<unsigned>(const Settings&);
template std::unique_ptr<Sequence> sobol_sequence<unsigned long long>(const Settings&);

} // namespace cuport::random
