// Lets what is built on Debian 12 start on Red Hat 9 and Ubuntu 22.04, which have an older glibc
// and libstdc++. These are the few functions that the linker would ask of a newer one. Each is
// hidden, so it serves only the program or library that it is linked into.
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/random.h>

#define STANDS_FOR(symbol) __asm__(symbol) __attribute__((visibility("hidden"), weak))

// New in glibc 2.36. LLVM and the static libstdc++ call it.
uint32_t random_word(void) STANDS_FOR("arc4random");
uint32_t random_word(void) {
  uint32_t word = 0;
  if (getentropy(&word, sizeof word) != 0) abort();
  return word;
}

// The versions of glibc 2.35 only leave out an old way to report errors.
#ifdef __x86_64__
__asm__(".symver first_hypot, hypot@GLIBC_2.2.5");
__asm__(".symver first_hypotf, hypotf@GLIBC_2.2.5");
double first_hypot(double x, double y);
float first_hypotf(float x, float y);

double own_hypot(double x, double y) STANDS_FOR("hypot");
double own_hypot(double x, double y) { return first_hypot(x, y); }
float own_hypotf(float x, float y) STANDS_FOR("hypotf");
float own_hypotf(float x, float y) { return first_hypotf(x, y); }
#endif

// std::condition_variable::wait has a new version in GCC 12. A unique_lock starts with the address
// of its mutex.
void wait_for(pthread_cond_t* condition, pthread_mutex_t** lock)
    STANDS_FOR("_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE");
void wait_for(pthread_cond_t* condition, pthread_mutex_t** lock) {
  pthread_cond_wait(condition, *lock);
}
