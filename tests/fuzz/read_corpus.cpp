// Gives a fuzz target each file of a folder, and 64 beginnings of each.
#include "tests/fuzz/fuzz.h"

#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <vector>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  constexpr std::size_t kCuts = 64;
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(argv[1])) {
    std::cerr << entry.path() << "\n";
    std::ifstream file(entry.path(), std::ios::binary);
    const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    for (std::size_t cut = 0; cut <= kCuts; ++cut)
      LLVMFuzzerTestOneInput(bytes.data(), bytes.size() * cut / kCuts);
    ++files;
  }
  return files > 0 ? 0 : 1;
}
