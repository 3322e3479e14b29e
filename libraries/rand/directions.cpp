// The direction numbers of Sobol's sequences.
#include "libraries/rand/generator.h"

#include <cuport/random/sobol.h>

#include <boost/random/detail/sobol_table.hpp>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>

namespace cuport::random {
namespace {

using __cuport::Sobol;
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

template unsigned* sobol_directions();
template unsigned long long* sobol_directions();

} // namespace cuport::random
