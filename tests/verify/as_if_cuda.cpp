// as_if_cuda FROM TO: makes of a recording what real CUDA might have left, which cannot be asked for
// another order. The result is that of the reference's last order, and its reruns all repeat it.
#include "verify/recording/file.h"

#include <iostream>

int main(int argc, char** argv) try {
  using namespace cuport::recording;
  if (argc != 3) return 2;
  const auto source = open_file(argv[1]);
  Header header = source->header();
  header.reference = {ReferenceKind::Cuda, "a stand-in for CUDA", "no GPU"};
  FileWriter file(argv[2], header);
  while (std::optional<Launch> launch = source->next()) {
    for (Region& region : launch->regions) {
      for (std::size_t i = 0; i < region.reruns.size(); ++i)
        if (launch->reruns[i].variation == Variation::ThreadOrder) region.after = region.reruns[i];
      region.reruns = {region.after};
      region.marks.clear();
    }
    launch->reruns = {{Variation::Repeat, "with nothing changed"}};
    launch->evidence.clear();
    file.add(*launch);
  }
  file.finish(source->end());
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
