// The arithmetic that the host's math library lacks. See library/abi.h.
#include "reference/library/abi.h"

#include <bit>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace {

using cuport_abi::Direction;
using cuport_abi::Operation;
using Wide = long double;

constexpr Wide kPi = std::numbers::pi_v<Wide>, kRootTwo = std::numbers::sqrt2_v<Wide>;
constexpr Wide kRootPi = 1 / std::numbers::inv_sqrtpi_v<Wide>;

// Operands and results pass through volatile variables, so that the arithmetic stays in between.
class Rounding {
public:
  explicit Rounding(Direction direction) {
    constexpr int kModes[] = {FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    std::fesetround(kModes[static_cast<unsigned>(direction)]);
  }
  Rounding(const Rounding&) = delete;
  Rounding& operator=(const Rounding&) = delete;
  ~Rounding() { std::fesetround(earlier_); }

private:
  int earlier_ = std::fegetround();
};

template <class T>
T directed(Direction direction, Operation operation, T first, T second, T third) {
  volatile T a = first, b = second, c = third, result = 0;
  const Rounding rounding(direction);
  switch (operation) {
  case Operation::Add: result = a + b; break;
  case Operation::Multiply: result = a * b; break;
  case Operation::Divide: result = a / b; break;
  case Operation::Root: result = std::sqrt(a); break;
  case Operation::MultiplyAdd: result = std::fma(a, b, c); break;
  }
  return result;
}

// An inexact sum gets an odd last bit, so that rounding it again to fewer bits does no harm.
double sum_rounded_to_odd(double a, double b) {
  const double sum = a + b, part = sum - a, error = (a - (sum - part)) + (b - part);
  if (!std::isfinite(sum) || error == 0 || std::bit_cast<std::uint64_t>(sum) % 2 == 1) return sum;
  return std::nextafter(sum, error > 0 ? INFINITY : -INFINITY);
}

Wide sin_pi(double x) {
  const double turn = std::remainder(x, 2);
  const double folded = std::abs(turn) > 0.5 ? std::copysign(1, turn) - turn : turn;
  return folded == 0 ? std::copysign(0, x) : std::sin(kPi * folded);
}

Wide cos_pi(double x) { return std::sin(kPi * (0.5L - std::abs(std::remainder(x, 2)))); }

// exp(x^2) erfc(x), by its asymptotic series where erfc would underflow.
Wide erfc_scaled(Wide x) {
  if (!(x > 25)) return std::exp(x * x) * std::erfc(x);
  Wide sum = 1, term = 1;
  for (int k = 1; k < 12; ++k) sum += term *= (1 - 2 * k) / (2 * x * x);
  return sum / (x * kRootPi);
}

// Newton's method, which converges from any start because erf is concave there. |y| <= 1/2.
Wide small_erf_inverse(Wide y) {
  Wide x = y * kRootPi / 2;
  for (int step = 0; step < 5; ++step) x -= (std::erf(x) - y) * std::exp(x * x) * kRootPi / 2;
  return x;
}

// Likewise, on the logarithm of erfc.
Wide erfc_inverse(Wide y) {
  if (!(y >= 0 && y <= 2)) return NAN;
  if (y > 1.5L) return -erfc_inverse(2 - y);
  if (y >= 0.5L) return small_erf_inverse(1 - y);
  if (y == 0) return INFINITY;
  Wide x = std::sqrt(-std::log(y));
  for (int step = 0; step < 7; ++step) {
    const Wide scaled = erfc_scaled(x);
    x += (std::log(scaled / y) - x * x) * scaled * kRootPi / 2;
  }
  return x;
}

Wide erf_inverse(Wide y) {
  return std::copysign(std::abs(y) <= 0.5L ? small_erf_inverse(y) : erfc_inverse(1 - std::abs(y)),
                       y);
}

// The power series, whose terms all have one sign. Beyond 750 no double holds the sum.
Wide bessel_i(int order, Wide x) {
  Wide term = order == 0 ? 1 : x / 2, sum = term;
  if (!(std::abs(x) < 750)) return std::isnan(x) ? x : term * INFINITY;
  for (int k = 1; std::abs(term) > 1e-20L * std::abs(sum); ++k)
    sum += term *= x * x / (4 * k * (k + order));
  return sum;
}

constexpr int bias_of(int fraction_bits) { return (1 << (14 - fraction_bits)) - 1; }
constexpr unsigned infinity_of(int fraction_bits) {
  return 0x7FFFU >> fraction_bits << fraction_bits;
}
double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

} // namespace

double cuport_reference_special(cuport_abi::Special function, double x, int order) {
  using enum cuport_abi::Special;
  const Wide wide = x;
  switch (function) {
  case SinPi: return static_cast<double>(sin_pi(x));
  case CosPi: return static_cast<double>(cos_pi(x));
  case ErfInverse: return static_cast<double>(erf_inverse(wide));
  case ErfcInverse: return static_cast<double>(erfc_inverse(wide));
  case ErfcScaled: return static_cast<double>(erfc_scaled(wide));
  case NormalCdf: return static_cast<double>(std::erfc(-wide / kRootTwo) / 2);
  case NormalCdfInverse: return static_cast<double>(0 - kRootTwo * erfc_inverse(2 * wide));
  case BesselI: return static_cast<double>(bessel_i(order, wide));
  case BesselJ: return order < 0 ? NAN : jn(order, x);
  case BesselY: return order < 0 ? NAN : yn(order, x);
  }
  return NAN;
}

float cuport_reference_float(Direction direction, Operation operation, float a, float b, float c) {
  return directed(direction, operation, a, b, c);
}

double cuport_reference_double(Direction direction, Operation operation, double a, double b,
                               double c) {
  return directed(direction, operation, a, b, c);
}

float cuport_reference_sum_to_float(Direction direction, double a, double b) {
  const volatile double sum = sum_rounded_to_odd(a, b);
  const Rounding rounding(direction);
  const volatile auto result = static_cast<float>(sum);
  return result;
}

float cuport_reference_widen(int fraction_bits, unsigned bits) {
  const unsigned magnitude = bits & 0x7FFF, one = 1U << fraction_bits, fraction = magnitude % one;
  const unsigned sign = (bits & 0x8000) << 16;
  if (fraction_bits == 7) return std::bit_cast<float>(bits << 16); // The top half of a float.
  if (magnitude >= infinity_of(fraction_bits))
    return std::bit_cast<float>(fraction != 0 ? 0x7FFFFFFF : sign | 0x7F800000);
  const int exponent = static_cast<int>(magnitude / one);
  const double value = (exponent == 0 ? 2 * fraction : one + fraction) *
                       power_of_two(exponent - bias_of(fraction_bits) - fraction_bits);
  return static_cast<float>(sign ? -value : value);
}

unsigned cuport_reference_narrow_sum(int fraction_bits, double a, double b) {
  const double sum = sum_rounded_to_odd(a, b);
  if (std::isnan(sum)) return 0x7FFF;
  const unsigned sign = std::signbit(sum) ? 0x8000 : 0;
  const int bias = bias_of(fraction_bits);
  const int exponent = std::max(
      static_cast<int>(std::bit_cast<std::uint64_t>(std::abs(sum)) >> 52) - 1023, 1 - bias);
  if (exponent > bias) return sign | infinity_of(fraction_bits);
  // A carry out of the fraction goes on into the exponent, and in the end to infinity.
  const auto steps = std::lrint(std::abs(sum) * power_of_two(fraction_bits - exponent));
  return sign | static_cast<unsigned>(((exponent + bias - 1) << fraction_bits) + steps);
}
