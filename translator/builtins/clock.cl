// Time, as a kernel sees it.

//@ cycle_count
long cycle_count(void) {
#if defined(CUPORT_NVIDIA)
  long cycles;
  __asm__ volatile("mov.u64 %0, %%clock64;" : "=l"(cycles) : : "memory");
  return cycles;
#elif defined(__GFX10__)
  // On these two families, the counter that Clang would read has only 20 bits.
  return __builtin_amdgcn_s_memtime();
#elif defined(__GFX11__)
  enum { real_time = 131 }; // It counts at 100 MHz.
  const ulong ticks = __builtin_amdgcn_s_sendmsg_rtnl(real_time);
#ifdef CUPORT_MEGAHERTZ
  return ticks * CUPORT_MEGAHERTZ / 100;
#else
  return ticks;
#endif
#elif defined(__clang__) && !defined(CUPORT_NO_CLOCK)
  return __builtin_readcyclecounter();
#else
#error "clock() needs a cycle counter, which this device's compiler does not offer"
#endif
}

//@ sleep_nanoseconds
// CUDA allows any length of sleep from none to twice the request.
void sleep_nanoseconds(uint nanoseconds) {
#if CUPORT_NVIDIA >= 70
  __asm__ volatile("nanosleep.u32 %0;" : : "r"(nanoseconds));
#endif
}
