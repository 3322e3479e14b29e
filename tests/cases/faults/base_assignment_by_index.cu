// Assigning to the base part of an array element leaves the derived class's members alone, even
// those that lie in the base's tail padding.
#include "../check.h"
#include <new>

struct Base {
  int key;
  char kind;
  __host__ __device__ Base(int k = 0, char c = 0) : key(k), kind(c) {}
};

struct Item : Base {
  char mark;
};

__global__ void reset(Item *items, const Base *fresh) {
  int t = threadIdx.x;
  if (t % 2) {
    static_cast<Base &>(items[t]) = fresh[t];
  } else {
    Base *base = &items[t];
    base[0] = fresh[t];
  }
}

struct Middle : Base {};

struct Leaf : Middle {
  char mark;
};

// Its constructor is not the user's, so `Fresh()` starts from zeros.
struct Fresh : Base {
  char mark;
};

template <class T> __device__ void exchange(T &a, T &b) {
  T old = a;
  a = b;
  b = old;
}

__global__ void other_ways(Leaf *leaves, Base fresh, Fresh *made) {
  (Base &)leaves[0] = fresh;
  leaves[1].Base::operator=(fresh);
  (leaves + 2)->Base::operator=(fresh);
  static_cast<Middle *>(leaves + 3)[threadIdx.x] = Middle{fresh};
  Leaf own = leaves[4];
  static_cast<Base &>(own) = static_cast<Base &>(leaves[5]) = fresh;
  leaves[4] = own;
  exchange<Base>(leaves[6], leaves[7] = leaves[7]);
  exchange<Base>(leaves[6], own);
  exchange<Base>(leaves[7], fresh);
  new (made) Fresh();
}

int main() {
  std::vector<Item> items(16);
  std::vector<Base> fresh(16);
  for (int t = 0; t < 16; ++t) items[t].mark = char(t + 1), fresh[t].key = 100 + t, fresh[t].kind = 'k';
  Item *device = upload(items);
  reset<<<1, 16>>>(device, upload(fresh));
  auto got = download(device, 16);
  for (int t = 0; t < 16; ++t) {
    CHECK_EQ(got[t].key, 100 + t);
    CHECK_EQ(got[t].kind, 'k');
    CHECK_EQ(got[t].mark, t + 1);
  }

  std::vector<Leaf> leaves(8);
  for (int i = 0; i < 8; ++i) leaves[i].mark = char(i + 1);
  Leaf *on_device = upload(leaves);
  Fresh *made = device_array<Fresh>(1);
  other_ways<<<1, 1>>>(on_device, Base(9, 'k'), made);
  leaves = download(on_device, 8);
  for (int i = 0; i < 8; ++i) {
    CHECK_EQ(leaves[i].key, 9);
    CHECK_EQ(leaves[i].mark, i + 1);
  }
  CHECK_EQ(download(made, 1)[0].mark, 0);
  puts("PASS");
}
