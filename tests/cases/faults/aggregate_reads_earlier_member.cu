// The members of an aggregate are initialised in order, so a later initialiser may read an earlier
// member of the object that is being built: in a constructor's list, and in a vector's braces.
#include "../check.h"
#include <new>

struct Range {
  int begin, end, middle;
};

struct Job {
  Range range;
  __device__ Job(int first, int count)
      : range{first, range.begin + count, (range.begin + range.end) / 2} {}
};

__global__ void plan(const int *in, int *out) {
  int t = threadIdx.x;
  Job job(in[t], 10);
  out[3 * t] = job.range.end;
  out[3 * t + 1] = job.range.middle;
  float4 steps = {float(in[t]), steps.x + 1, steps.y + 1, 0};
  out[3 * t + 2] = int(steps.z);
}

struct Nest {
  Range inner;
  int tail[3];
};

struct Labelled : Range {
  int label;
};

struct Follower {
  int first, second;
  __device__ Follower(int value, const Follower &self) : first(value), second(self.first + 1) {}
};

struct Asker {
  int pair[2];
  __device__ int first() const { return pair[0]; }
  __device__ explicit Asker(int value) : pair{value, first() + 1} {}
};

struct Defaulted {
  int given;
  Range range = {given, range.begin + 1, 0};
};

const int kWays = 9;

// Each gives its input plus one.
__global__ void other_ways(const int *in, Range *places, int *out) {
  const int x = in[threadIdx.x];
  out += threadIdx.x * kWays;
  const int row[4] = {x, row[0] + 1};
  out[0] = row[1] + row[3];
  Nest nest = {{x, nest.inner.begin, 0}, {nest.inner.end, nest.tail[0] + 1}};
  out[1] = nest.tail[1];
  Labelled labelled = {{x, 0, 0}, labelled.begin + 1};
  out[2] = labelled.label;
  Follower follower(x, follower);
  out[3] = follower.second;
  out[4] = Asker(x).pair[1];
  out[5] = Defaulted{x}.range.end;
  Range *place = places + threadIdx.x;
  out[6] = (new (place) Range{x, place->begin + 1, 0})->end;
  Range chosen = x > 0 ? Range{x, chosen.begin + 1, 0} : Range{};
  out[7] = chosen.end;
  // In an assignment, the list is a new object.
  int2 swapped = {x + 1, 0};
  swapped = {swapped.y, swapped.x};
  out[8] = swapped.y;
}

int main() {
  auto in = sample<int>(32, 1, 1000);
  int *out = device_array<int>(96);
  plan<<<1, 32>>>(upload(in), out);
  std::vector<int> want;
  for (int x : in) want.insert(want.end(), {x + 10, x + 5, x + 2});
  CHECK_ALL(download(out, 96), want);

  out = device_array<int>(32 * kWays);
  other_ways<<<1, 32>>>(upload(in), device_array<Range>(32), out);
  want.clear();
  for (int x : in) want.insert(want.end(), kWays, x + 1);
  CHECK_ALL(download(out, 32 * kWays), want);
  puts("PASS");
}
