// One case of a workload: its arrays, the ways to compute it, and how to tell a right result.
#pragma once

#include "bench/results/results.h"
#include "bench/workloads/engine.h"
#include "bench/workloads/host.h"

#include <cmath>
#include <map>

namespace cuport::bench {

// A view, to be captured by value. Indexing reads the host's copy.
template <class T> struct Array {
  T* host = nullptr;
  T* device = nullptr;
  std::size_t size = 0;

  T& operator[](std::size_t index) const { return host[index]; }
};

// Looks at the host's copy of the outputs. Returns what is wrong, or nothing.
using Check = std::function<std::string()>;

struct Method {
  Run run;     // Only launches, on a device. It must leave the inputs as they are.
  Check check; // In place of the problem's.
  Run upload;  // In place of copying the inputs.
};

class Problem {
public:
  // `most_bytes` bounds the host's memory, since Linux kills where it should refuse.
  Problem(Engine& engine, const Device& device, double most_bytes)
      : engine_(engine), device_(device), most_bytes_(most_bytes) {}

  Work work;
  Check check;
  double error = 0; // Against double precision, if the latest check measured that.

  // These throw Unfit, so call them all before filling any. Kernels may index an array with int.
  template <class T> Array<T> input(double count) { return array<T>(inputs_, count); }
  template <class T> Array<T> output(double count) { return array<T>(outputs_, count); }
  template <class T> Array<T> scratch(double count) { return array<T>(scratch_, count); }
  // Counts memory that the workload will take by other means, such as for a reference.
  void reserve(double host_bytes);

  Method& define(const std::string& variant, Run run);
  // Defines "sequential" and "threaded" from one loop over [0, count). `last` follows the loop.
  void define_loops(std::size_t count, const RangeWork& loop, const Run& last = [] {});

  Engine& engine() const { return engine_; }
  const Device& device() const { return device_; }

  // For the worker.
  const Method& method(const std::string& variant) const;
  void upload(const Method& method);
  void download();
  void poison();
  std::string verdict(const Method& method) const;

private:
  template <class T> Array<T> array(std::vector<Buffer>& list, double count) {
    if (std::is_same_v<T, double> && !engine_.has_doubles())
      throw Unfit("the device has no double precision");
    const Buffer& buffer = allocate(list, count, sizeof(T));
    return {static_cast<T*>(buffer.host.get()), static_cast<T*>(buffer.device.get()),
            static_cast<std::size_t>(count)};
  }
  const Buffer& allocate(std::vector<Buffer>& list, double count, std::size_t each);

  Engine& engine_;
  Device device_;
  double most_bytes_, host_bytes_ = 0;
  std::vector<Buffer> inputs_, outputs_, scratch_;
  std::map<std::string, Method> methods_;
};

// False for NaN.
inline bool is_near(double found, double expected, double tolerance) {
  return std::abs(found - expected) <= tolerance;
}

// "element 5 is nan, and should be 1.5"
std::string mismatch(const std::string& what, std::size_t index, double found, double expected);

} // namespace cuport::bench
