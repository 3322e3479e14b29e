#include "libraries/blas/typed/self_check.h"

#include "runtime_shim/interop/unobserved.h"
#include "support/narrow_floats.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

namespace cuport::blas {
namespace {

using Bytes = std::vector<std::byte>;

// While it lives, the program's queue counts the time as that of a build.
class SideQueue final : public Queue {
public:
  explicit SideQueue(Queue& main) : main_(main) {
    cl_int status = CL_SUCCESS;
    queue_ = runtime::ClQueue(clCreateCommandQueue(main.context(), device().id, 0, &status));
    runtime::check(status, "create a queue");
    main.begin_build();
  }
  SideQueue(const SideQueue&) = delete;
  SideQueue& operator=(const SideQueue&) = delete;
  ~SideQueue() override { main_.end_build(); }

  const runtime::Capabilities& device() const override { return main_.device(); }
  cl_context context() const override { return main_.context(); }
  cl_command_queue handle() const override { return queue_.get(); }
  cl_kernel kernel(const Program& /*program*/, const char* /*entry*/) override { return nullptr; }
  cl_mem scratch(std::size_t bytes) override { return (scratch_ = upload(Bytes(bytes))).get(); }

  runtime::ClMemory upload(Bytes bytes) const {
    cl_int status = CL_SUCCESS;
    runtime::ClMemory memory(clCreateBuffer(context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                            bytes.size(), bytes.data(), &status));
    runtime::check(status, "allocate a matrix");
    return memory;
  }

private:
  Queue& main_;
  runtime::ClQueue queue_;
  runtime::ClMemory scratch_;
  runtime::Unobserved unobserved_;
};

Bytes encoded(const std::vector<int>& numbers, Type type) {
  Bytes bytes(numbers.size() * size_of(type));
  std::byte* next = bytes.data();
  const auto put = [&](auto value) {
    std::memcpy(next, &value, sizeof value);
    next += sizeof value;
  };
  const auto [least, most] = std::ranges::minmax(numbers);
  std::vector<std::uint16_t> narrow;
  for (int number = least; size_of(type) == 2 && number <= most; ++number)
    narrow.push_back((type == Type::Half ? support::kHalf : support::kBfloat16).bits_of(number));
  for (const int number : numbers) {
    switch (type) {
    case Type::Double: put(static_cast<double>(number)); break;
    case Type::Half:
    case Type::Bfloat16: put(narrow[number - least]); break;
    case Type::Int8: put(static_cast<std::int8_t>(number)); break;
    case Type::Int32: put(number); break;
    default: put(static_cast<float>(number));
    }
  }
  return bytes;
}

// Two tiles each way, of which the second is mostly past the edge, and more k than the stages hold.
Shape shape_for(const TypedPlan& plan) {
  const TypedKernel& member = plan.member();
  Shape shape = plan.signature().shape;
  shape.m = member.tile_m() + 16;
  shape.n = member.tile_n() + 16;
  shape.k = static_cast<int>(round_up(Index{member.stages()} * member.tile_k(), 16)) + 16;
  return shape;
}

// The lines of a matrix that run along k, each in one piece.
std::vector<std::int16_t> lines_of(const std::vector<int>& matrix, std::size_t k,
                                   bool are_columns) {
  const std::size_t count = matrix.size() / k;
  std::vector<std::int16_t> lines(matrix.size());
  for (std::size_t i = 0; i < count; ++i)
    for (std::size_t p = 0; p < k; ++p)
      lines[i * k + p] = static_cast<std::int16_t>(matrix[are_columns ? i * k + p : p * count + i]);
  return lines;
}

// A program's first call waits for this, so it is written for the processor's vector units.
std::vector<int> product_on_host(const Shape& shape, const std::vector<int>& a,
                                 const std::vector<int>& b) {
  const std::size_t m = shape.m, n = shape.n, k = shape.k;
  const auto rows = lines_of(a, k, shape.transpose_a), columns = lines_of(b, k, !shape.transpose_b);
  std::vector<int> c(m * n);
  for (std::size_t j = 0; j < n; ++j)
    for (std::size_t i = 0; i < m; ++i)
      c[j * m + i] = std::inner_product(&rows[i * k], &rows[i * k] + k, &columns[j * k], 0);
  return c;
}

// Of whole matrices, in memory that is still to come.
Problem problem_of(const Shape& shape, Type output) {
  return {.shape = shape,
          .a = {nullptr, 0, shape.rows_of_a()},
          .b = {nullptr, 0, shape.rows_of_b()},
          .c = {nullptr, 0, shape.m},
          .output = output};
}

bool multiplies_rightly(Queue& main, Problem problem, const auto& multiply) {
  SideQueue queue(main);
  const Shape& shape = problem.shape;
  std::minstd_rand random;
  std::vector<int> a(Index{shape.m} * shape.k), b(Index{shape.k} * shape.n);
  for (std::vector<int>* numbers : {&a, &b})
    for (int& number : *numbers) number = static_cast<int>(random() % 15) - 7;
  // The split method needs its low halves for these. No two of them meet.
  for (int p = 0; shape.type == Type::Float && p + 1 < shape.k; p += 7) {
    a[shape.transpose_a ? p : p * shape.m] = 4097;
    b[shape.transpose_b ? (p + 1) * shape.n : p + 1] = 4097;
  }
  const Bytes expected = encoded(product_on_host(shape, a, b), problem.output_type());
  Bytes found(expected.size(), std::byte{0x55});
  const runtime::ClMemory on_a = queue.upload(encoded(a, shape.type));
  const runtime::ClMemory on_b = queue.upload(encoded(b, shape.type)), on_c = queue.upload(found);
  problem.a.memory = on_a.get();
  problem.b.memory = on_b.get();
  problem.c.memory = on_c.get();
  multiply(queue, problem);
  runtime::check(clEnqueueReadBuffer(queue.handle(), on_c.get(), CL_TRUE, 0, found.size(),
                                     found.data(), 0, nullptr, nullptr),
                 "read a result");
  return found == expected;
}

std::string failure_of(const auto& passes) {
  try {
    return passes() ? "" : "its result was wrong";
  } catch (const runtime::Error& error) {
    const std::string_view what = error.what();
    return what.empty() ? "it could not run" : std::string(what.substr(0, what.find('\n')));
  }
}

} // namespace

std::string self_check(Queue& queue, const TypedPlan& plan) {
  return failure_of([&] {
    cl_kernel kernel = queue.kernel(plan.program(), "multiply");
    const Shape shape = shape_for(plan);
    return multiplies_rightly(queue, problem_of(shape, sum_type(shape.type)),
                              [&](Queue& side, const Problem& problem) {
                                launch_typed(side, kernel, plan.member(), problem, {});
                              });
  });
}

void build_self_check(Queue& queue, const WgmmaPlan& plan, Type output) {
  WgmmaPlan small = plan.in_miniature(queue.device());
  small.build(queue, problem_of(small.signature().shape, output));
}

std::string self_check(Queue& queue, const WgmmaPlan& plan, Type output) {
  return failure_of([&] {
    WgmmaPlan small = plan.in_miniature(queue.device());
    const Problem problem = problem_of(small.signature().shape, output);
    small.build(queue, problem);
    return multiplies_rightly(queue, problem, [&](Queue& side, const Problem& given) {
      small.enqueue(side, given, side.scratch(small.scratch_bytes()));
    });
  });
}

} // namespace cuport::blas
