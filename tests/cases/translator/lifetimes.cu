// flags: -std=c++20 --expt-relaxed-constexpr
// Constructors and destructors run as on the host: the same function writes a trace on both sides.
#include "../check.h"
#include <algorithm>
#include <array>
#include <compare>
#include <initializer_list>

#define BOTH __host__ __device__

struct Trace {
  int events[96];
  int count;
  BOTH void add(int event) { events[count++] = event; }
};

struct Noisy {
  Trace* trace;
  int id;
  BOTH Noisy(Trace& trace, int id) : trace(&trace), id(id) { trace.add(id); }
  BOTH Noisy(const Noisy& other) : Noisy(*other.trace, other.id + 100) {}
  BOTH ~Noisy() { trace->add(-id); }
  BOTH explicit operator bool() const { return id % 2; }
};

struct Heir : Noisy {
  using Noisy::Noisy;
  int doubled = id * 2;
};

struct Cursor {
  int cells[4];
  int* at;
  BOTH Cursor() : cells{5, 6}, at(cells + 1) {}
};

BOTH Noisy made(Trace& trace, int id) {
  Noisy result(trace, id);
  result.id += 10;
  return result;
}

// The object that is destroyed is the one that has been changed.
BOTH int taken(Noisy copy) { return copy.id++; }

BOTH int total(std::initializer_list<int> values) {
  int sum = 0;
  for (int value : values) sum += value;
  return sum;
}

BOTH void story(Trace& trace, int one) {
  const Noisy& kept = made(trace, 1);
  trace.add(taken(kept));
  trace.add(one ? Noisy(trace, 2).id : Noisy(trace, 3).id);
  trace.add(!one && Noisy(trace, 4));
  for (int i = 5; Noisy each{trace, i}; i += one) continue;
  int round = 0;
again:
  Noisy looped(trace, 20 + round);
  if (++round < 2) goto again;
  for (int i = 0; i < 3; i += Noisy(trace, 30).id / 30) {
    Noisy row[2] = {{trace, 40}, {trace, 41}};
    if (i == 0) continue;
    break;
  }
  trace.add(Heir(trace, 7).doubled);
  Cursor cursor;
  cursor.cells[1] += one;
  trace.add(*cursor.at + cursor.cells[3]);
  const int pair[2] = {8, 9};
  auto copied = [pair, own = kept](int i) mutable { return pair[i] + own.id++; };
  trace.add(copied(0));
  trace.add(copied(1));
  std::array<int, 3> three = {3, one, 2};
  trace.add(std::max(three[1], 0) + std::min({4, three.back(), 9}) + total({1, 2, one}));
  trace.add((one <=> 2) < 0);
  trace.add((one <=> 1.0f) == 0);
  int left = 1, right = 2;
  (one ? left : right) = 50;
  ++(right += 10);
  trace.add(left + right + ({ int inner = left; inner * 2; }));
}

__global__ void tell(Trace* trace, int one) { story(*trace, one); }

int main() {
  Trace want{};
  story(want, 1);
  Trace* trace = device_array<Trace>(1, 0);
  tell<<<1, 1>>>(trace, 1);
  const Trace got = download(trace, 1)[0];
  CHECK_ALL(std::vector<int>(got.events, got.events + got.count), std::vector<int>(want.events, want.events + want.count));
  puts("PASS");
}
