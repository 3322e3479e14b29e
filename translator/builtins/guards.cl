// Conditions at a kernel's start.

//@ keep_guards
// Without a side effect first, Intel's CPU runtime may drop work-items that pass a condition.
void keep_guards(void) {
#ifdef cl_intel_vec_len_hint
  __builtin_prefetch(0);
#endif
}
