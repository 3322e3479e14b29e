// The workload "convolution".
#include "bench/workloads/workload.h"

#include <algorithm>
#include <numeric>

void launch_convolution(bool shared, unsigned long long texture, int block_width, int block_height,
                        int width, int height, int side, const float* weights, bool halves,
                        const void* in, void* out);

namespace cuport::bench::convolution {
namespace {

const Pairs kNamedSizes = {{"480p", "854x480"},    {"720p", "1280x720"}, {"1080p", "1920x1080"},
                           {"1440p", "2560x1440"}, {"4K", "3840x2160"},  {"8K", "7680x4320"}};

std::string parse_size(const std::string& text) {
  for (const auto& [name, size] : kNamedSizes)
    if (lower_case(text) == lower_case(name) || lower_case(text) == size) return name;
  try {
    return parse_matrix(text);
  } catch (const BadValue&) {
    throw BadValue("expected 480p, 720p, 1080p, 1440p, 4K, 8K or WIDTHxHEIGHT");
  }
}

std::string parse_filter(const std::string& text) {
  return parse_choice(text.size() == 1 ? text + "x" + text : text, {"3x3", "5x5", "9x9"});
}

std::string parse_type(const std::string& text) { return parse_choice(text, {"float", "half"}); }

// They add up to 1, and have no symmetry that would hide a mirrored filter.
std::vector<float> weights_of(int side) {
  std::vector<float> weights;
  for (int index = 0; index < side * side; ++index)
    weights.push_back(static_cast<float>(2 + random_real(2, index)));
  const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
  for (float& weight : weights) weight /= total;
  return weights;
}

template <class T> struct Image {
  int width, height, side;
  Array<T> in;
  std::vector<float> weights;

  // Each tap is a pass along a padded copy of its row, which compilers turn into vector code.
  template <class Out> RangeWork filter_into(Out* out) const {
    return vectorised([*this, out](std::size_t first, std::size_t end) {
      const int reach = side / 2;
      std::vector<float> line(width + 2 * reach), sums(width);
      for (std::size_t y = first; y < end; ++y) {
        std::fill(sums.begin(), sums.end(), 0.0F);
        for (int j = 0; j < side; ++j) {
          const T* row =
              &in[std::clamp<long>(static_cast<long>(y) + j - reach, 0, height - 1) * width];
          for (int x = 0; x < width; ++x) line[reach + x] = static_cast<float>(row[x]);
          std::fill_n(line.begin(), reach, line[reach]);
          std::fill_n(line.rbegin(), reach, line[reach + width - 1]);
          for (int i = 0; i < side; ++i) {
            const float weight = weights[j * side + i];
            for (int x = 0; x < width; ++x) sums[x] += weight * line[x + i];
          }
        }
        for (int x = 0; x < width; ++x) out[y * width + x] = static_cast<Out>(sums[x]);
      }
    });
  }
};

// The host's baselines share their loop with the reference, so a few pixels are also summed
// plainly.
template <class T> double plain_pixel(const Image<T>& image, std::size_t index) {
  const long x = static_cast<long>(index % image.width), y = static_cast<long>(index / image.width);
  double sum = 0;
  for (int tap = 0; tap < image.side * image.side; ++tap) {
    const long row = std::clamp<long>(y + tap / image.side - image.side / 2, 0, image.height - 1);
    const long column = std::clamp<long>(x + tap % image.side - image.side / 2, 0, image.width - 1);
    sum += image.weights[tap] * static_cast<double>(image.in[row * image.width + column]);
  }
  return sum;
}

template <class T> Check check_of(const Image<T>& image, const Array<T>& out) {
  const auto reference = std::make_shared<std::vector<float>>(out.size);
  parallel_for(image.height, image.filter_into(reference->data()));
  return [=] {
    // Pixels are under 1, so a half is within 2^-12 of its float.
    const double tolerance = sizeof(T) == 2 ? 0x1p-12 + 1e-5 : 1e-5;
    return first_problem(out.size, [&](std::size_t index) {
      const double expected = index % 1009 ? (*reference)[index] : plain_pixel(image, index);
      const double found = static_cast<float>(out[index]);
      return is_near(found, expected, tolerance) ? std::string()
                                                 : mismatch("pixel", index, found, expected);
    });
  };
}

template <class T> void set_up_as(Problem& problem, const Values& values) {
  const std::string named = value_of(kNamedSizes, values.text("size"));
  const Values size(Pairs{{"size", named.empty() ? values.text("size") : named}});
  const int width = size.number("size", 0), height = size.number("size", 1);
  const int side = values.number("filter");
  const double pixels = 1.0 * width * height;
  problem.work = {.size = pixels,
                  .operations = 2 * pixels * side * side,
                  .bytes = 2 * pixels * sizeof(T),
                  .arithmetic = "float",
                  .unit = "GFLOPS"};
  problem.reserve(2 * pixels * sizeof(float)); // The reference, and a texture on a CPU.
  const Image<T> image = {width, height, side, problem.input<T>(pixels), weights_of(side)};
  const Array<T> out = problem.output<T>(pixels);
  fill(image.in, [](std::size_t index) {
    return static_cast<T>(static_cast<float>(random_real(1, index) / 2 + 0.5));
  });
  problem.check = check_of(image, out);

  const int block_width = values.number("group", 0), block_height = values.number("group", 1);
  const auto launch = [=](bool shared, unsigned long long texture) {
    launch_convolution(shared, texture, block_width, block_height, width, height, side,
                       image.weights.data(), sizeof(T) == 2, image.in.device, out.device);
  };
  problem.define("global", [=] { launch(false, 0); });
  problem.define("shared", [=] { launch(true, 0); });
  const auto texture = std::make_shared<std::unique_ptr<Texture>>();
  problem.define("texture", [=] { launch(false, (*texture)->handle()); }).upload = [=, &problem] {
    if (!*texture) *texture = problem.engine().make_texture(width, height, sizeof(T) == 2);
    (*texture)->upload(image.in.host);
  };
  problem.define_loops(height, image.filter_into(out.host));
}

void set_up(Problem& problem, const Values& values) {
  if (values.text("type") == "half") return set_up_as<_Float16>(problem, values);
  set_up_as<float>(problem, values);
}

const bool kAdded = add_workload({
    .name = "convolution",
    .summary = "A square filter over an image",
    .position = 6,
    .axes = {{"size", "480p, 720p, 1080p, 1440p, 4K, 8K or WIDTHxHEIGHT", parse_size, "480p",
              "480p,720p,1080p", "480p,720p,1080p,4K,8K"},
             {"filter", "3x3, 5x5 or 9x9", parse_filter, "3x3", "3x3,5x5,9x9", "5x5,3x3,9x9"},
             {"type", "float or half", parse_type, "float", "float,half", "float,half"},
             {"group", "WIDTHxHEIGHT", parse_tile_group, "16x16", "16x16,8x8,32x16",
              "16x16,8x8,32x16"}},
    .variants = {{"global", Role::Kernel, {"group"}},
                 {"shared", Role::Kernel, {"group"}},
                 {"texture", Role::Kernel, {"group"}},
                 {"sequential", Role::Baseline},
                 {"threaded", Role::Baseline}},
    .set_up = set_up,
});

} // namespace
} // namespace cuport::bench::convolution
