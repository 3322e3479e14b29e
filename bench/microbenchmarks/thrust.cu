// Times four of Thrust's algorithms on 2^SIZE integers, as a program would call them: by the host's
// clock, with their temporary allocations and their waits.
#include "result.h"

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <functional>
#include <numeric>

namespace {

constexpr int kRuns = 21;

using Values = std::vector<unsigned>;
using DeviceValues = thrust::device_vector<unsigned>;

// Each value is its index, with the bits mixed in a way that can be undone.
unsigned mixed(unsigned index) {
  index *= 0x9E3779B1;
  return index ^ index >> 16;
}

unsigned unmixed(unsigned value) { return (value ^ value >> 16) * 0x0E8B2F51; }

Values download(const DeviceValues& from, size_t count) {
  Values values(count);
  thrust::copy_n(from.begin(), count, values.begin());
  return values;
}

void time_sort(const DeviceValues& in, DeviceValues& out) {
  const double time =
      host_milliseconds(kRuns, [&] { out = in; }, [&] { thrust::sort(out.begin(), out.end()); });
  const Values got = download(out, out.size());
  const auto is_input = [&](unsigned value) { return unmixed(value) < in.size(); };
  const bool rises = std::adjacent_find(got.begin(), got.end(), std::greater_equal{}) == got.end();
  print_result("sort", rises && std::all_of(got.begin(), got.end(), is_input), time);
}

void time_reduce(const Values& values, const DeviceValues& in) {
  unsigned sum = 0;
  const double time = host_milliseconds(kRuns, [&] { sum = thrust::reduce(in.begin(), in.end()); });
  print_result("reduce", sum == std::accumulate(values.begin(), values.end(), 0U), time);
}

void time_scan(Values values, const DeviceValues& in, DeviceValues& out) {
  const double time =
      host_milliseconds(kRuns, [&] { thrust::inclusive_scan(in.begin(), in.end(), out.begin()); });
  std::partial_sum(values.begin(), values.end(), values.begin());
  print_result("inclusive_scan", download(out, out.size()) == values, time);
}

struct IsOdd {
  __host__ __device__ bool operator()(unsigned value) const { return value % 2 != 0; }
};

void time_copy_if(Values values, const DeviceValues& in, DeviceValues& out) {
  size_t count = 0;
  const double time = host_milliseconds(kRuns, [&] {
    count = thrust::copy_if(in.begin(), in.end(), out.begin(), IsOdd{}) - out.begin();
  });
  values.erase(std::remove_if(values.begin(), values.end(), std::not_fn(IsOdd{})), values.end());
  print_result("copy_if", download(out, count) == values, time);
}

} // namespace

int main(int argc, char** argv) {
  Values values(size_t{1} << size_argument(argc, argv, 10, 26));
  for (size_t i = 0; i < values.size(); ++i) values[i] = mixed(i);
  print_device();
  const DeviceValues in(values.begin(), values.end());
  DeviceValues out(values.size());
  time_sort(in, out);
  time_reduce(values, in);
  time_scan(values, in, out);
  time_copy_if(values, in, out);
  std::puts("PASS");
}
