#include "libraries/fft/generator.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <algorithm>
#include <climits>
#include <clocale>
#include <cstring>
#include <deque>
#include <memory>
#include <stdexcept>
#include <utility>

namespace cuport::fft {
namespace {

// What stands behind the handles that VkFFT is given.
class Notebook {
public:
  // A kernel holds the arguments that were last set, and a buffer its number.
  struct Object {
    std::size_t number;
    Step step;
  };

  template <class Handle> Handle add(std::size_t number, cl_int* status = nullptr) {
    if (status) *status = CL_SUCCESS;
    return reinterpret_cast<Handle>(&objects_.emplace_back(Object{number, {number}}));
  }
  static Object& of(const void* handle) { return *static_cast<Object*>(const_cast<void*>(handle)); }

  Hardware hardware;
  Recipe recipe;
  std::vector<Step>* steps = nullptr; // Null during the setup.

private:
  std::deque<Object> objects_;
};

thread_local Notebook* notebook = nullptr;

template <class... T> cl_int give(void* to, T... values) {
  ((std::memcpy(to, &values, sizeof values), to = static_cast<char*>(to) + sizeof values), ...);
  return CL_SUCCESS;
}

cl_int device_info(cl_device_id, cl_device_info what, std::size_t, void* to, std::size_t*) {
  const std::size_t block = notebook->hardware.largest_block;
  switch (what) {
  case CL_DEVICE_VENDOR_ID: return give(to, cl_uint{notebook->hardware.vendor});
  case CL_DEVICE_MAX_WORK_GROUP_SIZE: return give(to, block);
  case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: return give(to, cl_uint{3});
  case CL_DEVICE_MAX_WORK_ITEM_SIZES: return give(to, block, block, std::size_t{64});
  case CL_DEVICE_LOCAL_MEM_SIZE: return give(to, cl_ulong{notebook->hardware.shared_bytes});
  default: return CL_INVALID_VALUE;
  }
}

cl_int write_buffer(cl_command_queue, cl_mem buffer, cl_bool, std::size_t, std::size_t bytes,
                    const void* from, cl_uint = 0, const cl_event* = nullptr, cl_event* = nullptr) {
  const char* const first = static_cast<const char*>(from);
  notebook->recipe.setup.push_back({{}, Notebook::of(buffer).number, {first, first + bytes}});
  return CL_SUCCESS;
}

cl_mem create_buffer(cl_context, cl_mem_flags, std::size_t bytes, void* content, cl_int* status) {
  std::vector<Recipe::Table>& tables = notebook->recipe.tables;
  const auto buffer = notebook->add<cl_mem>(kFirstTable + tables.size(), status);
  tables.push_back({bytes});
  if (content) write_buffer(nullptr, buffer, CL_TRUE, 0, bytes, content);
  return buffer;
}

cl_int release_buffer(cl_mem buffer) {
  if (!notebook->steps)
    notebook->recipe.tables[Notebook::of(buffer).number - kFirstTable].is_temporary = true;
  return CL_SUCCESS;
}

cl_program create_program(cl_context, cl_uint, const char** text, const std::size_t* length,
                          cl_int* status) {
  notebook->recipe.sources.emplace_back(*text, *length);
  return notebook->add<cl_program>(notebook->recipe.sources.size() - 1, status);
}

cl_kernel create_kernel(cl_program program, const char*, cl_int* status) {
  return notebook->add<cl_kernel>(Notebook::of(program).number, status);
}

// VkFFT passes each buffer as a pointer to its handle, and the constants as an array of integers.
template <class Value>
cl_int set_argument(cl_kernel kernel, cl_uint index, std::size_t bytes, Value* value) {
  Step& step = Notebook::of(kernel).step;
  if constexpr (std::is_void_v<Value>) {
    step.memories.resize(index);
    step.memories.push_back(Notebook::of(*static_cast<cl_mem*>(value)).number);
  } else {
    const char* const first = reinterpret_cast<const char*>(value);
    step.constants.assign(first, first + bytes);
  }
  return CL_SUCCESS;
}

void replace_all(std::string& text, const std::string& old, const std::string& with) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += with.size())
    text.replace(at, old.size(), with);
}

// Only x may pass 65,535 in CUDA's grids. VkFFT can split a launch, but does it wrongly for
// batches.
void flatten_grid(Step& step, std::vector<std::string>& sources) {
  std::string source = sources[step.source];
  std::size_t blocks = 1;
  for (int axis = 0; axis < 3; blocks *= step.grid[axis++]) {
    const std::string of_axis = '(' + std::to_string(axis) + ')';
    const std::string group = "((uint)get_group_id(0) / " + std::to_string(blocks) + "u % " +
                              std::to_string(step.grid[axis]) + "u)";
    replace_all(source, "get_group_id" + of_axis, group);
    replace_all(source, "get_global_id" + of_axis,
                '(' + group + " * get_local_size" + of_axis + " + get_local_id" + of_axis + ')');
  }
  if (blocks > INT_MAX) throw std::runtime_error("the transform needs too many blocks");
  step.grid = {static_cast<unsigned>(blocks), 1, 1};
  step.source = sources.size();
  sources.push_back(std::move(source));
}

cl_int enqueue(cl_command_queue, cl_kernel kernel, cl_uint, const std::size_t*,
               const std::size_t* items, const std::size_t* group, cl_uint, const cl_event*,
               cl_event*) {
  Step step = Notebook::of(kernel).step;
  for (int axis = 0; axis < 3; ++axis) {
    step.grid[axis] = items[axis] / group[axis];
    step.block[axis] = group[axis];
  }
  if (std::max(step.grid[1], step.grid[2]) > 65535) flatten_grid(step, notebook->recipe.sources);
  if (notebook->steps)
    notebook->steps->push_back(step);
  else
    notebook->recipe.setup.push_back({step});
  return CL_SUCCESS;
}

template <class Result> Result nothing(...) { return {}; }

} // namespace
} // namespace cuport::fft

#define clGetDeviceInfo cuport::fft::device_info
#define clCreateBuffer cuport::fft::create_buffer
#define clEnqueueWriteBuffer cuport::fft::write_buffer
#define clReleaseMemObject cuport::fft::release_buffer
#define clCreateProgramWithSource cuport::fft::create_program
#define clCreateKernel cuport::fft::create_kernel
#define clSetKernelArg cuport::fft::set_argument
#define clEnqueueNDRangeKernel cuport::fft::enqueue
#define clCreateCommandQueue cuport::fft::nothing<cl_command_queue>
#define clCreateProgramWithBinary cuport::fft::nothing<cl_program>
#define clBuildProgram cuport::fft::nothing<cl_int>
#define clFinish cuport::fft::nothing<cl_int>
#define clGetProgramBuildInfo cuport::fft::nothing<cl_int>
#define clGetProgramInfo cuport::fft::nothing<cl_int>
#define clReleaseCommandQueue cuport::fft::nothing<cl_int>
#define clReleaseKernel cuport::fft::nothing<cl_int>
#define clReleaseProgram cuport::fft::nothing<cl_int>
// It would change the locale of every thread.
#define setlocale cuport::fft::nothing<char*>
#define VKFFT_BACKEND 3
#include <vkFFT.h>

namespace cuport::fft {
namespace {

constexpr unsigned kNvidia = 0x10DE;

// Numbers in the sources must have decimal points.
class PlainLocale {
public:
  PlainLocale() = default;
  PlainLocale(const PlainLocale&) = delete;
  PlainLocale& operator=(const PlainLocale&) = delete;
  ~PlainLocale() { freelocale(uselocale(before_)); }

private:
  locale_t before_ = uselocale(newlocale(LC_ALL_MASK, "C", nullptr));
};

VkFFTConfiguration configuration_of(const Shape& shape) {
  VkFFTConfiguration settings = {};
  const std::size_t rank = settings.FFTdim = shape.sizes.size();
  std::fill_n(settings.size, 3, 1);
  std::copy(shape.sizes.begin(), shape.sizes.end(), settings.size);
  // As a further dimension, several short transforms can share a block.
  (rank < 3 ? settings.size[rank] : settings.numberBatches) = shape.batches;
  settings.doublePrecision = shape.is_double;
  settings.makeForwardPlanOnly = !shape.has_inverse;
  settings.makeInversePlanOnly = !shape.has_forward;
  if (shape.real_row != 0) {
    settings.performR2C = settings.isInputFormatted = settings.inverseReturnToInputBuffer = 1;
    settings.inputBufferStride[0] = shape.real_row;
    // Two rows in one complex transform would share their rounding errors and their NaNs.
    settings.disableMergeSequencesR2C = rank == 1;
  }
  return settings;
}

void check(VkFFTResult result) {
  if (result == VKFFT_ERROR_MALLOC_FAILED) throw std::bad_alloc();
  if (result != VKFFT_SUCCESS)
    throw std::runtime_error("VkFFT failed with its error " + std::to_string(result));
}

// With a `register_boost` of 0, VkFFT chooses how much of a transform lies in registers.
std::optional<Recipe> generate_for(const Shape& shape, const Hardware& hardware,
                                   int register_boost) {
  const PlainLocale locale;
  const auto application = std::make_unique<VkFFTApplication>();
  Notebook notes;
  notes.hardware = hardware;
  notebook = &notes;

  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  auto complex_data = notes.add<cl_mem>(kComplexData), real_data = notes.add<cl_mem>(kRealData);
  VkFFTConfiguration settings = configuration_of(shape);
  settings.registerBoost = register_boost;
  settings.device = &device;
  settings.context = &context;
  settings.buffer = &complex_data;
  settings.inputBuffer = &real_data;
  const VkFFTResult result = initializeVkFFT(application.get(), settings);
  if (result >= VKFFT_ERROR_UNSUPPORTED_RADIX && result <= VKFFT_ERROR_UNSUPPORTED_FFT_OMIT)
    return std::nullopt;
  check(result);
  const std::unique_ptr<VkFFTApplication, void (*)(VkFFTApplication*)> made(application.get(),
                                                                            deleteVkFFT);
  if (const VkFFTConfiguration& chosen = application->configuration; chosen.allocateTempBuffer) {
    std::size_t& number = Notebook::of(*chosen.tempBuffer).number;
    notes.recipe.work_bytes = std::exchange(notes.recipe.tables[number - kFirstTable].bytes, 0);
    number = kWorkArea;
  }

  VkFFTLaunchParams launch = {};
  launch.commandQueue = &queue;
  notes.steps = &notes.recipe.forward;
  if (shape.has_forward) check(VkFFTAppend(application.get(), -1, &launch));
  notes.steps = &notes.recipe.inverse;
  if (shape.has_inverse) check(VkFFTAppend(application.get(), 1, &launch));
  return std::move(notes.recipe);
}

std::size_t passes_of(const Recipe& recipe) {
  return std::max(recipe.forward.size(), recipe.inverse.size());
}

} // namespace

// More shared memory slows each pass over the data, so it pays only where it saves one. With more
// than this, a pass of a long transform reads too few neighbours together.
std::optional<Recipe> generate(const Shape& shape, const Hardware& hardware) {
  constexpr std::size_t kMostShared = 100 << 10;
  std::optional<Recipe> usual = generate_for(shape, hardware, 0);
  if (!usual || passes_of(*usual) <= shape.sizes.size() || hardware.vendor != kNvidia ||
      hardware.most_shared_bytes < kMostShared)
    return usual;
  Hardware roomy = hardware;
  roomy.shared_bytes = kMostShared;
  std::optional<Recipe> other = generate_for(shape, roomy, 1);
  return other && passes_of(*other) < passes_of(*usual) ? other : usual;
}

} // namespace cuport::fft
