// What the cases of the libraries' benchmark share: operands, checks, timing and printing.
#pragma once

#include <cuda_runtime_api.h>
#include <library_types.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#define CHECK(call) trial::check(static_cast<int>(call), #call)

namespace trial {

using Action = std::function<void()>;

void check(int status, const char* call);

// Destroys a library's handle or descriptor at the end of its scope.
template <class T, class Destroy> std::shared_ptr<void> owning(T* handle, Destroy destroy) {
  return {handle, destroy};
}

// A float of few bits, which is finite. It is made by cutting a number's last digits off.
template <class Bits, int kFraction, cudaDataType kCode> class Narrow {
public:
  static constexpr cudaDataType kType = kCode;

  Narrow() = default;
  explicit Narrow(double value) {
    const int exponent = std::max(std::ilogb(value), 1 - kBias);
    const int digits = static_cast<int>(std::ldexp(std::abs(value), kFraction - exponent));
    bits_ = (value < 0 ? kSign : 0) + ((exponent + kBias - 1) << kFraction) + digits;
  }
  operator double() const {
    const int size = bits_ % kSign, exponent = std::max(size >> kFraction, 1);
    const double value = 1.0 * (size - ((exponent - 1) << kFraction)) * (1L << exponent) /
                         (1L << (kBias + kFraction));
    return bits_ < kSign ? value : -value;
  }

private:
  static constexpr int kSign = 1 << (8 * sizeof(Bits) - 1), kBias = (kSign >> kFraction) / 2 - 1;

  Bits bits_;
};
using Half = Narrow<std::uint16_t, 10, CUDA_R_16F>;
using E4m3 = Narrow<std::uint8_t, 3, CUDA_R_8F_E4M3>;

template <class T> constexpr cudaDataType kTypeOf = sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F;
template <class T> std::string name_of() {
  return sizeof(T) == 2 ? "half" : sizeof(T) == 4 ? "float" : "double";
}
// Rounding stays far below this in every case, and one wrong element does not.
template <class T> constexpr double kLimit = sizeof(T) < 4 ? 5e-3 : sizeof(T) == 4 ? 2e-5 : 1e-12;

// Seeded bits that depend only on the index, so that threads can draw them in any order.
std::uint64_t random_bits(std::uint64_t index);
void in_parallel(long count, const std::function<void(long)>& each);

// On the host and the device.
template <class T> class Array {
public:
  explicit Array(std::size_t count) : count_(count), host_(new T[count]) {
    void* memory = nullptr;
    CHECK(cudaMalloc(&memory, bytes() + 1));
    device_ = owning(memory, cudaFree);
  }
  explicit Array(const std::vector<T>& values) : Array(values.size()) {
    std::copy(values.begin(), values.end(), host());
    upload();
  }
  // Uniform in [-1, 1).
  static Array random(std::size_t count, std::uint64_t seed) {
    Array array(count);
    in_parallel(count, [&](long i) {
      array[i] = static_cast<T>(static_cast<std::int64_t>(random_bits(i + (seed << 40))) * 0x1p-63);
    });
    array.upload();
    return array;
  }

  T& operator[](std::size_t i) const { return host_[i]; }
  T* host() const { return host_.get(); }
  T* device() const { return static_cast<T*>(device_.get()); }
  std::size_t size() const { return count_; }
  void upload() const { CHECK(cudaMemcpy(device(), host(), bytes(), cudaMemcpyHostToDevice)); }
  void poison() const { CHECK(cudaMemset(device(), 0xFF, bytes())); }
  void download() const { download(count_); }
  void download(std::size_t count) const {
    CHECK(cudaMemcpy(host(), device(), count * sizeof(T), cudaMemcpyDeviceToHost));
  }

private:
  std::size_t bytes() const { return count_ * sizeof(T); }

  std::size_t count_;
  std::unique_ptr<T[]> host_;
  std::shared_ptr<void> device_;
};

// |found - wanted| / |wanted|, in the Euclidean norm.
double error_of(long count, const std::function<double(long)>& found,
                const std::function<double(long)>& wanted);

// One routine on one set of operands.
class Case {
public:
  // Comes before the library's handle or plan, so that it sees the memory which that takes.
  explicit Case(std::string name);

  // The buffer that a routine has asked for, which lives as long as the case.
  void* buffer(std::size_t bytes);
  // Calls the routine once, checks it, and then times it. A wrong result gets no time.
  void run(const Action& call, const std::function<double()>& error, double limit);

private:
  std::string name_;
  std::size_t free_bytes_, asked_bytes_ = 0;
  std::vector<std::shared_ptr<void>> buffers_;
};

// The groups. Their largest operands have about 2^`scale` elements.
void time_vectors(int scale);
void time_matrix_products(int scale);
void time_sparse_products(int scale);
void time_other_sparse_routines(int scale);
void time_transforms(int scale);
void time_solvers(int scale);

// Whether the command line selects a case.
bool is_wanted(const std::string& name);

} // namespace trial
