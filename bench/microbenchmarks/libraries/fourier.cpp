// cuFFT's forward transforms, out of place.
#include "trial.h"

#include <cufftXt.h>

#include <cmath>
#include <complex>

namespace trial {
namespace {

using Complex = std::complex<double>;

Complex turn(long part, long whole) { return std::polar(1.0, 2 * M_PI * (part % whole) / whole); }

struct Transform {
  long size() const {
    long product = 1;
    for (const int side : sides) product *= side;
    return product;
  }
  long row() const { return is_real ? sides.back() / 2 + 1 : sides.back(); } // Of the spectrum.
  long rows() const { return size() / sides.back(); }

  // Element `index` of the inverse transform, in which every element of the spectrum takes part.
  template <class T> Complex inverse_at(const T* spectrum, long index) const {
    const long n = sides.back(), j = index % n, length = row();
    const Complex step = turn(j, n);
    Complex sum = 0;
    for (long line = 0, lines = rows(); line < lines; ++line, spectrum += 2 * length) {
      Complex of_line = 1, factor;
      long line_rest = line, index_rest = index / n;
      for (auto side = sides.rbegin() + 1; side != sides.rend(); ++side) {
        of_line *= turn(line_rest % *side * (index_rest % *side), *side);
        line_rest /= *side;
        index_rest /= *side;
      }
      for (long k = 0; k < length; ++k) {
        factor = k % 128 == 0 ? of_line * turn(j * k, n) : factor * step;
        sum += Complex(spectrum[2 * k], spectrum[2 * k + 1]) * factor *
               (is_real && k > 0 && 2 * k < n ? 2.0 : 1.0);
      }
    }
    return (is_real ? sum.real() : sum) / static_cast<double>(size());
  }

  std::vector<int> sides;
  int batches = 1;
  bool is_real = false;
};

template <class T> class Transformer {
public:
  explicit Transformer(long elements) : in_(Array<T>::random(2 * elements, 1)), out_(in_.size()) {}

  void time(const std::string& group, Transform transform) const {
    std::string name = group + '/' + name_of<T>();
    for (const int& side : transform.sides)
      name += (&side == transform.sides.data() ? '/' : 'x') + std::to_string(side);
    if (!is_wanted(name)) return;
    out_.poison();
    Case trial(name);
    cufftHandle plan = 0;
    std::size_t bytes = 0;
    CHECK(cufftCreate(&plan));
    const auto owner = owning(&plan, [](const cufftHandle* each) { cufftDestroy(*each); });
    CHECK(cufftSetAutoAllocation(plan, 0));
    CHECK(make(plan, transform, &bytes));
    CHECK(cufftSetWorkArea(plan, trial.buffer(bytes)));
    trial.run([&] { CHECK(execute(plan, transform.is_real, in_.device(), out_.device())); },
              [&] { return error(transform); }, kLimit<T>);
  }

private:
  static cufftResult make(cufftHandle plan, Transform& transform, std::size_t* bytes) {
    const int rank = static_cast<int>(transform.sides.size());
    if (sizeof(T) == 2) {
      std::vector<long long> sides(transform.sides.begin(), transform.sides.end());
      return cufftXtMakePlanMany(plan, rank, sides.data(), nullptr, 1, 0, CUDA_C_16F, nullptr, 1, 0,
                                 CUDA_C_16F, transform.batches, bytes, CUDA_C_16F);
    }
    const cufftType types[2][2] = {{CUFFT_C2C, CUFFT_R2C}, {CUFFT_Z2Z, CUFFT_D2Z}};
    return cufftMakePlanMany(plan, rank, transform.sides.data(), nullptr, 1, 0, nullptr, 1, 0,
                             types[sizeof(T) == 8][transform.is_real], transform.batches, bytes);
  }

  static cufftResult execute(cufftHandle plan, bool /*is_real*/, Half* in, Half* out) {
    return cufftXtExec(plan, in, out, CUFFT_FORWARD);
  }
  static cufftResult execute(cufftHandle plan, bool is_real, float* in, float* out) {
    auto* const spectrum = reinterpret_cast<cufftComplex*>(out);
    return is_real
               ? cufftExecR2C(plan, in, spectrum)
               : cufftExecC2C(plan, reinterpret_cast<cufftComplex*>(in), spectrum, CUFFT_FORWARD);
  }
  static cufftResult execute(cufftHandle plan, bool is_real, double* in, double* out) {
    auto* const spectrum = reinterpret_cast<cufftDoubleComplex*>(out);
    return is_real ? cufftExecD2Z(plan, in, spectrum)
                   : cufftExecZ2Z(plan, reinterpret_cast<cufftDoubleComplex*>(in), spectrum,
                                  CUFFT_FORWARD);
  }

  // Takes each transform of the batch back to at least one element of its input.
  double error(const Transform& transform) const {
    const long size = transform.size(), spectrum = transform.rows() * transform.row();
    const int batches = transform.batches;
    out_.download(2 * spectrum * batches);
    std::vector<Complex> found(std::max(batches, 4)), wanted(found.size());
    in_parallel(found.size(), [&](long i) {
      const long batch = i % batches, index = random_bits(i) % size, place = batch * size + index;
      found[i] = transform.inverse_at(out_.host() + 2 * batch * spectrum, index);
      wanted[i] =
          transform.is_real ? Complex(in_[place], 0) : Complex(in_[2 * place], in_[2 * place + 1]);
    });
    const auto parts_of = [](const std::vector<Complex>& all) {
      return [&all](long i) { return i % 2 ? all[i / 2].imag() : all[i / 2].real(); };
    };
    return error_of(2 * found.size(), parts_of(found), parts_of(wanted));
  }

  Array<T> in_, out_;
};

template <class T> void time_transforms_of(int scale) {
  const int elements = 1 << scale;
  const Transformer<T> transformer(elements);
  std::vector<int> sizes = {1000, 2187, 10007, 44100, 1000000, 3 << 20};
  for (int power = 8; power <= scale; power += sizeof(T) / 4) sizes.push_back(1 << power);
  for (const int n : sizes)
    if (n <= elements) transformer.time("batch", {{n}, elements / n});
  if (sizeof(T) == 8) return;
  for (int power = 8; power < scale; power += 2) transformer.time("single", {{1 << power}});
  for (const std::vector<int>& sides :
       {std::vector{4096}, {1 << 20}, {2048, 2048}, {1080, 1920}, {256, 256, 256}}) {
    const int batches = static_cast<int>(elements / Transform{sides}.size());
    if (batches > 0) transformer.time("real", {sides, batches, true});
    if (batches > 0 && sides.size() > 1) transformer.time("grid", {sides, batches});
  }
}

} // namespace

void time_transforms(int scale) {
  time_transforms_of<float>(scale);
  time_transforms_of<double>(scale);
  const Transformer<Half> halves(1 << scale);
  for (int power = 8; power <= std::min(scale, 20); power += 4)
    halves.time("batch", {{1 << power}, 1 << (scale - power)});
}

} // namespace trial
