// What every generated kernel uses. It is read as CUDA, and by the reference as plain C++.
#pragma once

typedef unsigned int word;

constexpr word kSlots = 128; // No block has more threads.
constexpr word kBlocks = 2;
constexpr word kResults = 4; // For each thread.

// These mean something in CUDA that C++ does not give them, so the reference has its own.
#ifdef __CUDACC__
#define SHIFT_LEFT(value, count) ((value) << (count))
#define SHIFT_RIGHT(value, count) ((value) >> (count))
#define TO_INT(value) ((int)(value))
#define TOGETHER(mask) __activemask()
#define ADD_IN_STEP(mask, to, from) ((to) += (from))
#define GIVE_WAY()
#endif

struct Tag {
  unsigned char small;
  word bits : 5;
  int signed_bits : 7;
};

struct Item : Tag {
  word x;
  short y;
  word* p;
  word list[3];

  __device__ word& at(word i) { return list[i % 3]; }
  __device__ word sum() const { return x + y + small + bits + signed_bits + list[0] + list[2]; }
};

struct Pair {
  word low, high;

  __device__ Pair(word low, word high) : low(low), high(high) {}
  __device__ Pair operator+(const Pair& other) const {
    return {low + other.high, high ^ other.low};
  }
};

// Leaves a mark when its scope ends, however it ends.
struct Guard {
  word& target;
  word mark;

  __device__ ~Guard() { target = target * 5 + mark; }
};

template <class T> __device__ void exchange(T& left, T& right) {
  const T kept = left;
  left = right;
  right = kept;
}

// Passing a variable that was never set is harmless under nvcc as long as nothing comes of it.
__device__ inline word value_if(bool is_set, word value, word otherwise) {
  return is_set ? value : otherwise;
}

__device__ inline word lowest_lane(word mask) {
  word lane = 0;
  while (lane < 31 && (mask >> lane & 1) == 0) ++lane;
  return lane;
}

struct Plain {
  word first, second;
  short rest[2];
};

__device__ inline word first_of(Plain plain) { return plain.first; }
__device__ inline Plain half_made(word first) {
  Plain plain;
  plain.first = first;
  return plain;
}

// Later members are made from earlier ones.
struct Chain {
  word head;
  word middle = head * 3 + 1;
  word tail = head ^ middle;

  __device__ word sum() const { return head + middle * 3 + tail * 5; }
};

struct Nest {
  unsigned char mark;
  Chain chain;
  word pair[2];

  __device__ word sum() const { return mark + chain.sum() + pair[0] * 7 + pair[1] * 9; }
};

struct Built {
  Plain plain;

  __device__ explicit Built(word start) : plain{start, plain.first * 5, {short(plain.second)}} {}
};

// A derived class keeps `extra` in this one's tail padding.
struct Keyed {
  word key;
  unsigned char kind;

  __device__ Keyed(word key = 0) : key(key), kind(key >> 8) {}
};

struct Padded : Keyed {
  unsigned char extra = 9;
};

struct Counted {
  word count = 1;

  __device__ word next() { return count *= 3; }
};

struct Nothing {};

struct Both : Nothing, Padded, Counted {
  word own = key + count;

  __device__ word sum() const { return key + kind * 3 + extra * 5 + count * 7 + own; }
};

struct Fields {
  unsigned long long narrow : 9;
  long long negative : 11;
  bool flag : 1;
  unsigned char tiny : 3;
  word : 0;
  word wide : 31;

  __device__ word sum() const { return narrow + negative * 3 + flag + tiny * 5 + wide; }
};

union Overlay {
  word whole;
  unsigned short halves[2];
  unsigned char bytes[4];
  struct {
    word low : 12, high : 20;
  } split;
};

struct Alias {
  word& target;
  const word& source;

  __device__ void mix() const { target = target * 3 + source; }
};

template <class Function> __device__ word twice(Function function, word value) {
  const word once = function(value);
  return function(once);
}

// Reads what another thread is to change. The reference lets that thread run meanwhile.
__device__ inline word peek(const word& place) {
  GIVE_WAY();
  return *(const volatile word*)&place;
}

__device__ inline bool try_lock(word& lock) {
  GIVE_WAY();
  return atomicCAS(&lock, 0u, 1u) == 0;
}
