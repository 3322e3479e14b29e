#include "libraries/blas/api/product.h"

#include "libraries/blas/api/elementwise.h"
#include "libraries/blas/clblast.h"
#include "libraries/blas/gemm/gemm.h"
#include "libraries/blas/gemm/tuning_file.h"
#include "support/environment.h"

#include <climits>

namespace cuport::blas {
namespace {

constexpr Index kLongestSide = 1 << 30; // The engine counts in int, and rounds sides up.

struct Engine {
  // CLBlast keeps a device's programs, and with them its context, until it is told otherwise.
  ~Engine() {
    if (has_used_clblast) clear_clblast_cache();
  }

  const runtime::Capabilities& device = interop::capabilities();
  Gemm gemm{device, load_rules(tuning_path(device)), mode_from_environment()};
  bool has_used_clblast = false;
};

Type engine_type(int type) {
  switch (type) {
  case CUDA_R_64F: return Type::Double;
  case CUDA_R_16F: return Type::Half;
  case CUDA_R_16BF: return Type::Bfloat16;
  case CUDA_R_8I: return Type::Int8;
  case CUDA_R_32I: return Type::Int32;
  default: return Type::Float;
  }
}

int math_of(Call& call) {
  return call.context().math_mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
}

Operand engine_operand(const View& view) {
  return {view.memory, view.offset, static_cast<int>(view.column_step), view.batch_step,
          view.row_step};
}

// Whether the engine can read it where it is.
bool suits_engine(const View& view) {
  const View stored = view.transposed(view.is_transposed);
  return view.is_plain() && stored.row_step == 1 && stored.column_step >= stored.rows &&
         stored.column_step <= INT_MAX;
}

const char* label_for(const Shape& shape, Means means, const runtime::Capabilities& device) {
  if (means == Means::Split) return "split SGEMM";
  if (shape.type == Type::Tf32 && means != Means::MatrixUnits) return "FP32 in place of TF32";
  const bool wants_units = size_of(shape.type) < 4 && shape.n > 1 && device.is_gpu;
  return wants_units && means != Means::MatrixUnits ? "no matrix units" : nullptr;
}

Problem problem_of(const Multiplication& given, bool is_gemv) {
  const auto& [alpha, a, b, beta, c, allows_tf32, addend, bias, auxiliary, activation] = given;
  const Type type = engine_type(a.type);
  const auto side = [](Index size) { return static_cast<int>(size); };
  return {{side(c.rows), side(c.columns), side(a.columns), a.is_transposed, b.is_transposed,
           type == Type::Float && allows_tf32 ? Type::Tf32 : type, is_gemv},
          side(c.batch),
          alpha.value.real,
          beta.value.real,
          engine_operand(a.transposed(a.is_transposed)),
          engine_operand(b.transposed(b.is_transposed)),
          engine_operand(c),
          engine_type(c.type),
          {engine_operand(addend), engine_operand(bias), engine_type(bias.type), activation,
           engine_operand(auxiliary)},
          {{alpha.memory, alpha.offset},
           {beta.memory, beta.offset},
           engine_type(alpha.memory ? alpha.type : beta.type)}};
}

void run_engine(Call& call, const Multiplication& given, bool is_gemv) {
  const Problem problem = problem_of(given, is_gemv);
  StreamQueue& queue = call.queue();
  if (problem.shape.type == Type::Double && !queue.device().doubles)
    throw runtime::Error(cudaErrorNotSupported, queue.device().name + " has no double precision");
  if (given.a.columns == 0) return finish(queue, problem);
  Engine& engine = queue.work().state<Engine>();
  const Means means = engine.gemm.run(queue, problem, math_of(call) == CUBLAS_PEDANTIC_MATH);
  engine.has_used_clblast |= means == Means::Clblast;
  product_label = label_for(problem.shape, means, queue.device());
  if (product_label) interop::label(product_label);
}

// Each column of complex numbers as one of twice as many reals.
View as_real(View view) {
  view.type = real_type(view.type);
  for (Index* count : {&view.rows, &view.offset, &view.column_step, &view.batch_step}) *count *= 2;
  return view;
}

// With alpha * a written out as a real matrix of twice its height and width, one real product does
// the same arithmetic as the complex one, on the same kernels as any other.
void multiply_complex(Call& call, const Multiplication& given) {
  const Scalar &alpha = given.alpha, &beta = given.beta;
  const View &a = given.a, &b = given.b, &c = given.c;
  if (alpha.memory) { // It may be zero, and then a NaN in b must not count.
    const View bare = call.temporary(c.type, c.rows, c.columns, c.batch);
    multiply_complex(call, {1, a, b, 0, bare, given.allows_tf32});
    return combine(call, alpha, bare, beta, c, c);
  }
  View wide = call.temporary(c.type, a.rows, 2 * a.columns, a.batch_step == 0 ? 1 : c.batch);
  const View by_columns = suits_engine(b) && !b.is_transposed ? b : copy_of(call, b);
  for_each_element(call, program_for(call, embedded::kElementwise, c.type), "expand",
                   wide.block(0, 0, a.rows, a.columns), a.is_transposed, alpha, a, wide);
  wide.batch = c.batch;
  const bool is_real = !beta.memory && beta.value.imaginary == 0;
  if (!is_real) scale(call, beta, c);
  multiply(call, {1, as_real(wide), as_real(by_columns), is_real ? beta : 1, as_real(c),
                  given.allows_tf32});
}

bool has_many_tiles(const View& c) {
  return 1.0 * divide_up(c.rows, 16) * divide_up(c.columns, 16) * c.batch > INT_MAX / 16;
}

bool is_too_large(const Multiplication& product) {
  const View& c = product.c;
  return has_many_tiles(c) || std::max({c.rows, c.columns, product.a.columns}) > kLongestSide;
}

// Cuts a product that is too large for the engine in two. False if it is not.
bool multiply_halves(Call& call, const Multiplication& given) {
  const Index m = given.c.rows, n = given.c.columns, k = given.a.columns, batch = given.c.batch;
  if (!is_too_large(given)) return false;
  supports(!given.addend.memory && !given.bias.memory && given.activation == Activation::None,
           "this product is too large for an epilogue");
  const Index longest = std::max({m, n, batch, has_many_tiles(given.c) ? 0 : k});
  for (const auto& [first, count] :
       {std::pair{Index{0}, longest / 2}, {longest / 2, longest - longest / 2}}) {
    Multiplication half = given;
    if (longest == m) {
      half.a = half.a.block(first, 0, count, k);
      half.c = half.c.block(first, 0, count, n);
    } else if (longest == n) {
      half.b = half.b.block(0, first, k, count);
      half.c = half.c.block(0, first, m, count);
    } else if (longest == batch) {
      for (View* view : {&half.a, &half.b, &half.c}) *view = view->members(first, count);
    } else {
      half.a = half.a.block(0, first, m, count);
      half.b = half.b.block(first, 0, count, n);
      if (first > 0) half.beta = 1;
    }
    multiply(call, half);
  }
  return true;
}

Multiplication transposed(Multiplication product) {
  std::swap(product.a, product.b);
  for (View* view :
       {&product.a, &product.b, &product.c, &product.addend, &product.bias, &product.auxiliary})
    *view = view->transposed();
  return product;
}

} // namespace

void multiply(Call& call, const Multiplication& product) {
  const View& c = product.c;
  if (c.is_empty()) return;
  if (c.is_transposed) return multiply(call, transposed(product));
  Multiplication next = product;
  if (!suits_engine(c)) {
    next.c = copy_of(call, c);
    multiply(call, next);
    return assign(call, next.c, c);
  }
  const bool has_terms = product.a.columns > 0;
  if (is_complex(c.type))
    return has_terms ? multiply_complex(call, product) : scale(call, product.beta, c);
  for (View* factor : {&next.a, &next.b})
    if (has_terms && !suits_engine(*factor)) *factor = copy_of(call, *factor);
  if (!multiply_halves(call, next)) run_engine(call, next, false);
}

void multiply_vector(Call& call, const Multiplication& product) {
  const View &a = product.a, &y = product.c;
  Multiplication next = product;
  View& x = next.b;
  if (y.is_empty()) return;
  const Index largest = std::max({a.rows, a.columns, std::abs(x.row_step)});
  if (a.columns == 0 || (!is_complex(a.type) && suits_engine(a) && largest <= kLongestSide &&
                         1.0 * a.rows * y.batch <= INT_MAX / 8)) {
    if (a.columns == 0 && (is_complex(y.type) || a.rows > kLongestSide))
      return scale(call, product.beta, y);
    // Elements that lie apart are a row of some matrix.
    x.is_transposed = x.row_step != 1;
    x.column_step = x.is_transposed ? 1 : 0;
    next.c.column_step = 0;
    return run_engine(call, next, true);
  }
  supports(a.type == y.type, "this product is too large for a result of another type");
  const Index size = group_size_on(call), height = std::min<Index>(size, 16);
  cl_kernel kernel =
      call.queue().kernel(program_for(call, embedded::kSubstitute, y.type), "multiply_vector");
  launch(call, kernel, divide_up(y.rows, height) * y.batch, size, y, domain_of(y, height),
         a.columns, cl_int{a.is_transposed}, product.alpha, a, x, product.beta, y);
}

std::vector<Program> programs_for(const Multiplication& product, bool is_gemv) {
  const View& c = product.c;
  if (c.is_transposed) return programs_for(transposed(product), is_gemv);
  const Index k = product.a.columns;
  if (c.is_empty() || k == 0 || is_complex(c.type) || is_too_large(product) || !suits_engine(c) ||
      !suits_engine(product.a) || !suits_engine(product.b) ||
      (is_double(c.type) && !interop::capabilities().doubles))
    return {};
  try {
    return interop::state<Engine>().gemm.programs_for(problem_of(product, is_gemv));
  } catch (const runtime::Error&) {
    return {}; // The call itself says why the device cannot do it.
  }
}

bool choose_arithmetic(Call& call, int compute) {
  static const bool is_forbidden = support::variable("NVIDIA_TF32_OVERRIDE") == "0";
  if (compute == CUBLAS_COMPUTE_32F_PEDANTIC) call.context().math_mode = CUBLAS_PEDANTIC_MATH;
  const int math = math_of(call);
  return !is_forbidden && math != CUBLAS_PEDANTIC_MATH &&
         (math != CUBLAS_DEFAULT_MATH || compute >= CUBLAS_COMPUTE_32F_FAST_16F);
}

} // namespace cuport::blas
