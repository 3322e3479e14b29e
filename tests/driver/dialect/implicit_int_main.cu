// main may leave out its type.
#include "expect.h"

main() { puts("PASS"); }
