// Statements leave expressions, and an operand that they could change is read first.
__global__ void statement_in_sum(int* out, int x) {
  *out = x + ({
           x = 2;
           3;
         });
}

__global__ void keeps_plain_sum(int* out, int x) { *out = x + out[1]; }
