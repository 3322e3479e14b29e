// main may leave out its type, and count its arguments with an unsigned.
#include "expect.h"

main(unsigned argc, char** argv) { puts("PASS"); }
