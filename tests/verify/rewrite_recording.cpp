// rewrite_recording FROM TO cuda|FILE.cl: makes recordings that this machine could not.
//
//   cuda      What real CUDA might have left, which cannot be asked for another order. The result
//             is that of the reference's last order, and the one rerun repeats it.
//   FILE.cl   These kernels become the translation, as if the translator had made their faults.
#include "module/edits.h"
#include "module/serialize.h"
#include "verify/recording/file.h"

#include <iostream>

namespace {

using namespace cuport;
using namespace cuport::recording;

void as_if_cuda(Launch& launch) {
  std::string text;
  for (const std::string& each : launch.printed.empty() ? Printed().texts : launch.printed[0].texts)
    text += each;
  if (!text.empty()) launch.printed = {{.texts = {text}}};
  for (Region& region : launch.regions) {
    for (std::size_t i = 0; i < region.reruns.size(); ++i)
      if (launch.reruns[i].variation == Variation::ThreadOrder) region.after = region.reruns[i];
    region.reruns = {region.after};
    region.marks.clear();
  }
  launch.reruns = {{Variation::Repeat, "with nothing changed"}};
  launch.evidence.clear();
  launch.watch = {};
}

void as_if_translated(const module::EditedKernels& edits, std::string& image) {
  module::Module translated = module::deserialize(image);
  for (module::Kernel& kernel : translated.kernels) edits.apply_to(kernel);
  image = module::serialize(translated);
}

} // namespace

int main(int argc, char** argv) try {
  if (argc != 4) return 2;
  const bool is_cuda = std::string_view(argv[3]) == "cuda";
  const auto source = open_file(argv[1]);
  Header header = source->header();
  if (is_cuda)
    header.reference = {ReferenceKind::Cuda, "a stand-in for CUDA", "no GPU"};
  else
    for (std::string& image : header.modules)
      as_if_translated(module::EditedKernels::read(argv[3]), image);
  FileWriter file(argv[2], header);
  while (std::optional<Launch> launch = source->next()) {
    if (is_cuda) as_if_cuda(*launch);
    file.add(*launch);
  }
  file.finish(source->end());
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
