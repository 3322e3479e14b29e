// The stack that stands in for recursion.

//@ STACK_FRAMES
#ifndef CUPORT_STACK_BYTES
#define CUPORT_STACK_BYTES 8192
#endif
#define STACK_FRAMES(frame_bytes) (CUPORT_STACK_BYTES / (frame_bytes) + 2)
