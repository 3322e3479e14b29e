// C needs a struct's definition before it can point to an array of them, and C++ does not.
#include "../check.h"

struct Range {
  int begin, end;
};
struct View {
  Range (*pairs)[2];
};
struct Tree {
  Tree (*children)[2];
  int value;
};

__global__ void measure(View view, Range (**table)[2], Tree *trees, int *out) {
  Range own[2] = {{1, 2}, {3, 7}};
  const auto length = [&](int i) { return own[i].end - own[i].begin; };
  out[0] = length(out[0]);
  out[1] = (*view.pairs)[1].end + (*table[0])[0].end;
  trees[0].children = (Tree(*)[2])(trees + 1);
  out[2] = (*trees[0].children)[1].value;
}

int main() {
  using Pair = Range[2];
  Pair *pairs = (Pair *)upload(std::vector<Range>{{0, 10}, {0, 20}});
  int *out = upload(std::vector<int>{1, 0, 0});
  measure<<<1, 1>>>({pairs}, upload(std::vector<Pair *>{pairs}), upload(std::vector<Tree>{{}, {}, {nullptr, 5}}), out);
  CHECK_ALL(download(out, 3), (std::vector<int>{4, 30, 5}));
  puts("PASS");
}
