// The address of a string literal or of a __constant__ table that one kernel stores is good in the
// next kernel.
#include "../check.h"

__constant__ int primes[4] = {2, 3, 5, 7};

struct Note {
  const char *text;
  const int *number;
};

__global__ void leave(Note *notes) {
  int t = threadIdx.x;
  notes[t] = {t % 2 ? "odd" : "even", &primes[t]};
}

__global__ void follow(const Note *notes, int *out) {
  Note note = notes[threadIdx.x];
  out[threadIdx.x] = note.text[0] * 10 + *note.number;
}

struct Weight {
  char tag;
  double value;
};

__global__ void leave_more(const Weight **weight, size_t *word, const int **number) {
  static constexpr Weight kWeights[3] = {{'a', 0.5}, {'b', -2.25}};
  *weight = &kWeights[threadIdx.x + 1];
  *word = (size_t) "as a number";
  *number = &primes[3];
}

__global__ void follow_more(const Weight **weight, size_t *word, const int **number, int *out) {
  out[0] = (*weight)->tag;
  out[1] = int((*weight)[0].value * 4 + (*weight)[1].value);
  out[2] = ((const char *)*word)[5];
  out[3] = int(*number - primes);
}

int main() {
  Note *notes = device_array<Note>(4);
  int *out = device_array<int>(4);
  leave<<<1, 4>>>(notes);
  follow<<<1, 4>>>(notes, out);
  CHECK_ALL(download(out, 4), (std::vector<int>{'e' * 10 + 2, 'o' * 10 + 3, 'e' * 10 + 5, 'o' * 10 + 7}));

  const Weight **weight = device_array<const Weight *>(1);
  size_t *word = device_array<size_t>(1);
  const int **number = device_array<const int *>(1);
  leave_more<<<1, 1>>>(weight, word, number);
  follow_more<<<1, 1>>>(weight, word, number, out);
  CHECK_ALL(download(out, 4), (std::vector<int>{'b', -9, 'n', 3}));
  puts("PASS");
}
