// VkFFT as a generator of code. It believes that it drives OpenCL, and what it asks for is only
// written down. The runtime then runs those kernels as it runs a program's own, so that its cache,
// its kinds of memory, its timing and its graphs all apply.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cuport::fft {

struct Hardware {
  unsigned vendor = 0; // As PCI numbers them.
  std::size_t largest_block = 0, shared_bytes = 0;
  std::size_t most_shared_bytes = 0; // With fewer blocks resident.
};

// A batch of transforms whose complex side is dense.
struct Shape {
  std::vector<long> sizes; // From the dense dimension outwards. None is 1.
  long batches = 1;
  bool is_double = false;
  long real_row = 0; // The distance between real rows, or 0 if both sides are complex.
  bool has_forward = true, has_inverse = true;
};

// Kernels know memory by these numbers, and the recipe's own tables follow them. A complex
// transform works in place.
enum Memory : std::uint8_t { kComplexData, kRealData, kWorkArea, kFirstTable };

struct Step {
  std::size_t source = 0;
  std::array<unsigned, 3> grid{}, block{};
  std::vector<std::size_t> memories; // It reads the first, and writes only the second.
  std::vector<char> constants;       // A last argument, unless this is empty.
};

struct Recipe {
  struct Table {
    std::size_t bytes = 0;
    bool is_temporary = false; // Only the setup needs it.
  };
  // Fills a table from the host if it has content, and is otherwise a step.
  struct Preparation {
    Step step;
    std::size_t table = 0;
    std::vector<char> content;
  };

  std::vector<std::string> sources;
  std::vector<Table> tables;
  std::size_t work_bytes = 0;
  std::vector<Preparation> setup;
  std::vector<Step> forward, inverse;
};

// Nothing if VkFFT cannot do this shape.
std::optional<Recipe> generate(const Shape& shape, const Hardware& hardware);

} // namespace cuport::fft
