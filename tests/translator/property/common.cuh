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
