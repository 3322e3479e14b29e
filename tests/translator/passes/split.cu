// An expression over 100 operators deep gets a variable for its lower part.
#define NOT10 ~~~~~~~~~~
#define NOT50 NOT10 NOT10 NOT10 NOT10 NOT10

__global__ void too_deep(int* out, int x) { *out = NOT50 NOT50 NOT10 x; }

__global__ void keeps_shallow(int* out, int x) { *out = NOT50 x; }
