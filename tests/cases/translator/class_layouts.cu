// Bases, bit-fields, unions and packing keep CUDA's layout, and objects built on the host stay whole.
#include "../check.h"

struct Padded {
  Padded() = default;
  int whole = 1;
  char letter = 'a';
};
// Its member lives in the tail padding of its base.
struct InTail : Padded {
  char extra = 'b';
};

struct Flags {
  unsigned low : 3;
  int negative : 6;
  bool set : 1;
  unsigned long long wide : 40;
};

struct __attribute__((packed)) Packed {
  char tag;
  int value;
};

struct Gap {
  char first;
  alignas(16) short second;
};

struct Either {
  union {
    struct {
      float x, y;
    };
    float both[2];
  };
};

template <class Derived> struct Doubler {
  __device__ int twice() const { return 2 * static_cast<const Derived*>(this)->once(); }
};
struct Left {
  int left = 3;
};
struct Right {
  int right = 4;
};
struct Both : Left, Right, Doubler<Both> {
  const int* source;
  __device__ int once() const { return *source + left + right; }
};

__global__ void layouts(InTail* tail, Flags* flags, Packed* packed, Gap gap, Both* missing, int* out) {
  Padded replacement;
  replacement.letter = 'z';
  static_cast<Padded&>(*tail) = replacement;

  out[0] = flags->low++;
  flags->negative -= 30;
  flags->set = 2;
  flags->wide = (flags->wide << 8) + 1;

  packed[1].value += packed[0].value;
  out[1] = gap.first + gap.second;

  Either either = {{{1.5f, 2.5f}}};
  either.both[1] += either.x;
  out[2] = either.y;

  __shared__ int seed;
  seed = 10;
  Both both;
  both.source = &seed;
  Right* right = &both;
  out[3] = both.twice() + static_cast<Both*>(right)->left;
  out[4] = static_cast<Right*>(missing) == nullptr;
  int Left::*member = &Left::left;
  out[5] = both.*member;
}

int main() {
  InTail* tail = upload(std::vector<InTail>(1));
  Flags* flags = upload(std::vector<Flags>{{7, 5, false, 0xAB12345678}});
  Packed* packed = upload(std::vector<Packed>{{'p', 1000}, {'q', 234}});
  int* out = device_array<int>(6);
  layouts<<<1, 1>>>(tail, flags, packed, {2, 300}, nullptr, out);
  CHECK_ALL(download(out, 6), (std::vector<int>{7, 302, 4, 37, 1, 3}));
  CHECK_EQ(download(tail, 1)[0].letter, 'z');
  CHECK_EQ(download(tail, 1)[0].extra, 'b');
  const Flags got = download(flags, 1)[0];
  CHECK(got.low == 0 && got.negative == -25 && got.set && got.wide == 0x1234567801);
  CHECK_EQ(int(download(packed, 2)[1].value), 1234);
  puts("PASS");
}
