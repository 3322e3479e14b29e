// cuport only: nvcc leaves zero, and not null, in the union.
// A pointer to a data member that is value-initialised, or left out of a braced list, is null.
#include "../check.h"

struct Point {
  int x, y;
};

struct Selector {
  int weight;
  int Point::*field;
};

__global__ void choose(int *out, int slot) {
  int Point::*alone{};
  Selector whole{};
  Selector partial = {3};
  int Point::*table[3] = {&Point::y};
  out[0] = alone == nullptr;
  out[1] = whole.field == nullptr;
  out[2] = partial.field == nullptr;
  out[3] = table[slot] == nullptr;
  out[4] = Selector().field != &Point::x;
}

struct Tag {
  double tag;
};

struct Tagged : Tag, Point {};

struct Holder : Selector {
  Selector more[2];
  unsigned bits : 3;
};

struct Made {
  int Point::*field;
  int count = 1;
};

union Either {
  int Point::*field;
  long number;
};

__device__ Selector left_alone;
__device__ int Tagged::*inherited = &Point::y;
__constant__ Selector given[2] = {{1, &Point::x}};

const int kWays = 11;

__global__ void other_ways(int *out, int slot) {
  Holder holder{};
  out[0] = !holder.field && !holder.more[slot].field;
  Selector row[3] = {};
  out[1] = !row[slot].field;
  Made made[2] = {};
  out[2] = !Made().field && !made[slot].field && made[slot].count == 1;
  Either either{};
  out[3] = !either.field;
  static Selector lasting;
  out[4] = !lasting.field;
  out[5] = !left_alone.field;
  out[6] = !given[slot].field && given[slot - 1].field == &Point::x;
  Tagged tagged = {{0.5}, {3, 4}};
  out[7] = tagged.*inherited == 4;
  int Tagged::*converted = given[0].field;
  out[8] = tagged.*converted == 3;
  converted = given[slot].field;
  out[9] = converted == nullptr;
  out[10] = static_cast<int Point::*>(inherited) == &Point::y;
}

int main() {
  int *out = device_array<int>(5);
  choose<<<1, 1>>>(out, 2);
  CHECK_ALL(download(out, 5), std::vector<int>(5, 1));

  out = device_array<int>(kWays);
  other_ways<<<1, 1>>>(out, 1);
  CHECK_ALL(download(out, kWays), std::vector<int>(kWays, 1));
  puts("PASS");
}
