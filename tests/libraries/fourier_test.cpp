// cuFFT against FFTW. A real type tests the real transforms of its precision.
#include "support/narrow_floats.h"
#include "tests/libraries/arrays.h"

#include <cufftXt.h>
#include <fftw3.h>

#include <algorithm>
#include <bit>
#include <numeric>

namespace cuport::testing {
namespace {

// VkFFT writes other kernels for each maker's GPUs, and any device can run them.
constexpr unsigned kVendors[] = {kNvidia, kNvidia, kAmd, 0x8086, 0};

using Sizes = std::vector<int>;

int count_of(const Sizes& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), 1, std::multiplies());
}

Numbers by_fftw(Numbers data, const Sizes& n, int direction) {
  auto* const array = reinterpret_cast<fftw_complex*>(data.data());
  const int count = count_of(n), batches = static_cast<int>(data.size()) / count;
  fftw_plan plan = fftw_plan_many_dft(static_cast<int>(n.size()), n.data(), batches, array, nullptr,
                                      1, count, array, nullptr, 1, count, direction, FFTW_ESTIMATE);
  fftw_execute(plan);
  fftw_destroy_plan(plan);
  return data;
}

// Where the first `row` elements of each row of a dense array lie in memory.
struct Side {
  Type type;
  int row;
  Sizes embedding;
  int stride, distance;

  std::vector<long> places(const Sizes& n, int batches) const {
    std::vector<long> all;
    for (long element = 0; element < long{batches} * count_of(n); ++element) {
      long rest = element, place = 0, step = stride;
      for (std::size_t axis = n.size(); axis-- > 0; rest /= n[axis], step *= embedding[axis])
        place += rest % n[axis] * step;
      all.push_back(element % n.back() < row ? place + rest * distance : -1);
    }
    return all;
  }
};

enum class Layout : std::uint8_t { Basic, InPlace, Spelled, Gaps, Interleaved };

class Fourier : public TypedTest {
protected:
  Side side(const Type& type, const Sizes& n, int batches, Layout layout) {
    const int half = n.back() / 2 + 1, row = type_.is_complex || !type.is_complex ? n.back() : half;
    Side side = {type, row, n, 1, 0};
    side.embedding.back() = layout == Layout::InPlace && !type.is_complex ? 2 * half : row;
    if (layout == Layout::Gaps) {
      for (int& size : side.embedding) size += below(3);
      side.stride += below(3);
    }
    side.distance = count_of(side.embedding) * side.stride + (layout == Layout::Gaps ? 5 : 0);
    if (layout == Layout::Interleaved) side.stride = batches, side.distance = 1;
    return side;
  }

  cufftType code(int direction) const {
    if (type_.is_complex) return type_.is_double ? CUFFT_Z2Z : CUFFT_C2C;
    if (direction == CUFFT_FORWARD) return type_.is_double ? CUFFT_D2Z : CUFFT_R2C;
    return type_.is_double ? CUFFT_Z2D : CUFFT_C2R;
  }

  void check(Sizes n, int batches, Layout layout, int direction) {
    SCOPED_TRACE(::testing::PrintToString(
        std::tuple(n, batches, static_cast<int>(layout), direction, vendor)));
    const bool is_forward = direction == CUFFT_FORWARD, is_in_place = layout == Layout::InPlace;
    Side from = side(is_forward ? type_ : complex_, n, batches, layout);
    Side to = side(is_forward ? complex_ : type_, n, batches, layout);
    Numbers input = numbers(std::size_t{1} * batches * count_of(n));
    if (!is_forward) input = by_fftw(input, n, FFTW_FORWARD);
    const Numbers result = by_fftw(input, n, direction);

    const auto spread = [&](const Side& where, const Numbers& dense) {
      const std::vector<long> places = where.places(n, batches);
      Numbers stored(std::ranges::max(places) + 3, -3);
      for (std::size_t i = 0; i < dense.size(); ++i)
        if (places[i] >= 0) stored[places[i]] = dense[i];
      return where.type.encode(stored);
    };
    const std::vector<char> before = spread(from, input), wanted = spread(to, result);
    std::vector<char> roomy = before;
    roomy.resize(std::max(before.size(), wanted.size()) + 16);
    const Buffer in(roomy);
    const Buffer out = is_in_place ? in : Buffer(spread(to, Numbers(input.size(), NAN)));

    cufftHandle plan = 0;
    const bool is_basic = layout <= Layout::InPlace;
    ASSERT_OK(cufftPlanMany(&plan, static_cast<int>(n.size()), n.data(),
                            is_basic ? nullptr : from.embedding.data(), from.stride, from.distance,
                            is_basic ? nullptr : to.embedding.data(), to.stride, to.distance,
                            code(direction), batches));
    const auto run = [&](cudaStream_t stream) {
      EXPECT_OK(cufftSetStream(plan, stream));
      EXPECT_OK(cufftXtExec(plan, in.get(), out.get(), direction));
    };
    layout == Layout::Spelled&& is_forward ? run_twice_as_graph(run) : run(nullptr);
    Numbers got = to.type.decode(out.read<char>());
    if (is_in_place) { // What lies between the rows is undefined.
      Numbers dense;
      for (const long place : to.places(n, batches)) dense.push_back(place < 0 ? 0 : got[place]);
      got = to.type.decode(spread(to, dense));
    }
    EXPECT_TRUE(are_close(got, to.type.decode(wanted), 32 * type_.epsilon()));
    if (!is_in_place && (is_forward || type_.is_complex)) EXPECT_TRUE(in.read<char>() == roomy);
    EXPECT_OK(cufftDestroy(plan));
  }

  void check(const Sizes& n, int batches, std::initializer_list<Layout> layouts) {
    for (const Layout layout : layouts)
      for (const int direction : {CUFFT_FORWARD, CUFFT_INVERSE})
        check(n, batches, layout, direction);
  }

  const Type complex_ = kTypes[2 + type_.is_double];
};
FOR_EACH_TYPE(Fourier);

TEST_P(Fourier, HasEveryLayout) {
  using enum Layout;
  check({6, 5}, 3, {Basic, InPlace, Spelled, Gaps, Interleaved});
  check({1}, 3, {Basic, InPlace});
}

// A prime, a length that takes several passes, and a batch that is too large for one grid.
TEST_P(Fourier, HasEveryKindOfSize) {
  check({17}, 2, {Layout::Basic});
  check({2, 2, 3}, 33000, Layout::Basic, CUFFT_INVERSE);
  vendor = type_.is_complex ? kAmd : kNvidia;
  check({1 << 15}, 1, Layout::Basic, CUFFT_FORWARD);
  vendor = kNvidia; // One pass, with more shared memory than usual.

  check({type_.is_double ? 4000 : 8000}, 2, Layout::Basic, CUFFT_FORWARD);
}

TEST_P(Fourier, TakesTwoPassesWithoutAWorkArea) {
  if (!type_.is_complex) return;
  const int n = type_.is_double ? 1 << 14 : 1 << 15;
  check({n}, 3, {Layout::Basic, Layout::InPlace});
  size_t bytes = 1;
  EXPECT_OK(cufftEstimate1d(n, type_.is_double ? CUFFT_Z2Z : CUFFT_C2C, 512, &bytes));
  EXPECT_EQ(bytes, 0);
}

// Rows of 8 lie 9 apart. Single precision tests halves, and double precision bfloat16.
TEST_P(Fourier, HasNumbersOf16Bits) {
  const auto& format = type_.is_double ? support::kBfloat16 : support::kHalf;
  const cudaDataType complex = type_.is_double ? CUDA_C_16BF : CUDA_C_16F;
  const cudaDataType given = type_.is_complex  ? complex
                             : type_.is_double ? CUDA_R_16BF
                                               : CUDA_R_16F;
  const auto spread = [&](const Numbers& dense, int parts, int row) {
    std::vector<std::uint16_t> bits(std::size_t{18} * parts);
    for (int i = 0; i < 16 * parts; ++i) {
      const Number each = i / parts % 8 < row ? dense[i / parts] : 0;
      bits[i + i / parts / 8 * parts] = format.bits_of(i % parts ? each.imag() : each.real());
    }
    return bits;
  };
  const auto values_of = [&](const std::vector<std::uint16_t>& bits) {
    Numbers values;
    for (const std::uint16_t each : bits) values.emplace_back(format.value_of(each));
    return values;
  };
  const Numbers input = numbers(16);
  const Buffer in(spread(input, 1 + type_.is_complex, 8)), out(spread(input, 2, 0));
  cufftHandle plan = 0;
  long long n = 8;
  ASSERT_OK(cufftCreate(&plan));
  EXPECT_EQ(
      cufftXtMakePlanMany(plan, 1, &n, &n, 1, 9, given, &n, 1, 9, CUDA_C_32F, 2, nullptr, complex),
      CUFFT_INVALID_TYPE);
  ASSERT_OK(
      cufftXtMakePlanMany(plan, 1, &n, &n, 1, 9, given, &n, 1, 9, complex, 2, nullptr, complex));
  EXPECT_EQ(cufftExecC2C(plan, in.get<cufftComplex>(), out.get<cufftComplex>(), CUFFT_FORWARD),
            CUFFT_INVALID_VALUE);
  ASSERT_OK(cufftXtExec(plan, in.get(), out.get(), CUFFT_FORWARD));
  const auto wanted = spread(by_fftw(input, {8}, FFTW_FORWARD), 2, type_.is_complex ? 8 : 5);
  EXPECT_TRUE(are_close(values_of(out.read<std::uint16_t>()), values_of(wanted), 0x1p-7));
  EXPECT_OK(cufftDestroy(plan));
}

// Each size has kernels of its own, so the next two take minutes.
TEST_P(Fourier, HasPowersOfTwo) {
  if (!wants_slow_tests()) GTEST_SKIP() << "it runs only with CUPORT_SLOW_TESTS=1";
  for (int power = 8; power <= 22; ++power) {
    vendor = power < 12 || power > 15 ? kVendors[power % 2 + 1] : kNvidia;
    check({1 << power}, power < 16 ? 3 : 1, static_cast<Layout>(below(2)), below(2) * 2 - 1);
  }
}

TEST_P(Fourier, HasRandomSizes) {
  if (!wants_slow_tests()) GTEST_SKIP() << "it runs only with CUPORT_SLOW_TESTS=1";
  random_.seed(::testing::UnitTest::GetInstance()->random_seed());
  for (int round = 0; round < 12; ++round) {
    vendor = kVendors[below(5)];
    Sizes n(1 + below(3));
    int room = 1 << (6 + below(15));
    for (std::size_t left = n.size(); left > 0; room = std::max(room / n[--left], 2)) {
      const int most = left == 1 ? room : 1 + room / (1 << below(12)) / 2;
      const int size = 1 + below(most);
      const int smooth[] = {1, 1, 3, 5, 7, 9, 11, 13, 15, 105};
      n[left - 1] = below(3) == 0
                        ? size
                        : std::bit_floor(unsigned(size)) * smooth[below(size < 9999 ? 10 : 2)];
    }
    if (count_of(n) > 1 << 21) continue;
    std::ranges::shuffle(n, random_);
    const int batches = count_of(n) > 1 << 18 ? 1 : 1 + below(5);
    check(n, batches, static_cast<Layout>(std::max(below(6) - 1, 0)), below(2) * 2 - 1);
  }
}

TEST_P(Fourier, TakesAWorkAreaAndIsCaptured) {
  int n[] = {6, 5}, wide[] = {6, 9};
  cufftHandle plan = 0;
  size_t bytes = 0, estimate = 0;
  ASSERT_OK(cufftCreate(&plan));
  ASSERT_OK(cufftSetAutoAllocation(plan, 0));
  ASSERT_OK(cufftEstimateMany(2, n, wide, 1, 54, wide, 1, 54, code(CUFFT_FORWARD), 3, &estimate));
  ASSERT_OK(
      cufftMakePlanMany(plan, 2, n, wide, 1, 54, wide, 1, 54, code(CUFFT_FORWARD), 3, &bytes));
  EXPECT_EQ(bytes, estimate);
  const Array in = array(Numbers(162, 1)), out(complex_, Numbers(162));
  EXPECT_EQ(cufftXtExec(plan, in.get(), out.get(), CUFFT_FORWARD), CUFFT_NO_WORKSPACE);
  const Buffer area{std::vector<char>(bytes)};
  ASSERT_OK(cufftSetWorkArea(plan, area.get()));
  run_twice_as_graph([&](cudaStream_t stream) {
    EXPECT_OK(cufftSetStream(plan, stream));
    EXPECT_OK(cufftXtExec(plan, in.get(), out.get(), CUFFT_FORWARD));
  });
  Numbers wanted(162);
  wanted[0] = wanted[54] = wanted[108] = 30;
  EXPECT_TRUE(are_close(out.numbers(), wanted, 8 * type_.epsilon()));
  EXPECT_NE(area.read<char>(), std::vector<char>(bytes));
  EXPECT_OK(cufftDestroy(plan));
}

TEST_P(Fourier, RefusesBadArgumentsAndChangesNothing) {
  cufftHandle plan = -1;
  EXPECT_EQ(cufftPlan1d(&plan, 0, code(CUFFT_FORWARD), 1), CUFFT_INVALID_SIZE);
  EXPECT_EQ(cufftPlan1d(&plan, 8, code(CUFFT_FORWARD), 0), CUFFT_INVALID_SIZE);
  EXPECT_EQ(cufftPlan3d(&plan, 1 << 30, 1 << 30, 1 << 30, CUFFT_C2C), CUFFT_INVALID_SIZE);
  EXPECT_EQ(cufftPlan2d(&plan, 8, 8, cufftType{}), CUFFT_INVALID_TYPE);
  EXPECT_EQ(cufftDestroy(plan), CUFFT_INVALID_PLAN);
  ASSERT_OK(cufftPlan1d(&plan, 1, code(CUFFT_FORWARD), 1));
  const Numbers content = numbers(8);
  const Array data = array(content);
  EXPECT_EQ(cufftXtExec(plan, data.get(), nullptr, CUFFT_FORWARD), CUFFT_INVALID_VALUE);
  EXPECT_EQ(cufftXtExec(plan, data.get(), data.get<float>() + 1, CUFFT_FORWARD),
            CUFFT_INVALID_VALUE);
  EXPECT_EQ(cufftExecC2R(plan, data.get<cufftComplex>(), data.get<float>()), CUFFT_INVALID_VALUE);
  EXPECT_OK(cufftDestroy(plan));
  EXPECT_EQ(cufftXtExec(plan, data.get(), data.get(), CUFFT_FORWARD), CUFFT_INVALID_PLAN);
  EXPECT_EQ(data.numbers(), content);
}

} // namespace
} // namespace cuport::testing
