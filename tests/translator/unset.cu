// Variables named set_... are provably set before they are read, unset_... are not, and large_... are
// not either, but must not be cleared.
struct Pair {
  int first, second;
};

struct Padded {
  double wide;
  int narrow;
};

__global__ void proved(const int* in, int n, int* out) {
  int set_in_both;
  if (n > 0) set_in_both = 1; else set_in_both = 2;
  int set_or_returned;
  if (n == 7) return; else set_or_returned = 3;
  int set_in_switch;
  switch (n) {
  case 1: set_in_switch = 4; break;
  default: set_in_switch = 5;
  }
  int set_before_break;
  while (true) {
    set_before_break = in[n++];
    if (set_before_break) break;
  }
  Pair set_by_members;
  set_by_members.first = set_by_members.second = n;
  int set_by_loops[4][8];
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 8; ++j) set_by_loops[i][j] = in[i + j];
  *(Pair*)out = set_by_members;
  out[2] = set_in_both + set_or_returned + set_in_switch + set_before_break + set_by_loops[n][n];
}

__global__ void not_proved(const int* in, int n, int* out) {
  int unset_in_one_arm;
  if (n > 0) unset_in_one_arm = 1;
  int unset_without_default;
  switch (n) {
  case 1: unset_without_default = 4;
  }
  int unset_after_and;
  out[3] = n > 1 && (unset_after_and = in[0]);
  int unset_last[4];
  for (int i = 0; i < 3; ++i) unset_last[i] = in[i];
  int unset_after_break[4];
  for (int i = 0; i < 4; ++i) {
    if (in[i] == 0) break;
    unset_after_break[i] = in[i];
  }
  int unset_skipped[4];
  for (int i = 0; i < 4; ++i) {
    if (in[i] == 0) continue;
    unset_skipped[i] = in[i];
  }
  int unset_off_diagonal[2][2];
  for (int i = 0; i < 2; ++i) unset_off_diagonal[i][i] = in[i];
  Pair unset_member;
  unset_member.first = n;
  Padded unset_padding;
  unset_padding.wide = unset_padding.narrow = n;
  out[4] = ((int*)&unset_padding)[3];
  int large_stack[64];
  int top = 0;
  while (in[top] != 0) large_stack[top++] = n;
  *(Pair*)out = unset_member;
  out[2] = unset_in_one_arm + unset_without_default + unset_after_and + unset_last[n] +
           unset_after_break[n] + unset_skipped[n] + unset_off_diagonal[n][0] + large_stack[top - 1];
}
