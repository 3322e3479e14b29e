#include "libraries/blas/api/foresight.h"

#include "libraries/blas/api/dense_vectors.h"
#include "libraries/blas/api/launch.h"
#include "libraries/blas/api/product.h"
#include "libraries/blas/embedded.h"

#include <cstring>
#include <set>

// Each routine's member of libcublas_static.a adds its symbol to this section, as a C string. See
// packaging/forward_entry_points.
extern "C" [[gnu::weak, gnu::visibility("hidden")]] const char __start_cuport_cublas_names[],
    __stop_cuport_cublas_names[];

namespace cuport::blas {
namespace {

bool is_among(std::string_view operation, std::initializer_list<std::string_view> operations) {
  return std::ranges::count(operations, operation) != 0;
}

std::optional<Reduction> reduction_named(std::string_view operation) {
  if (operation == "nrm2") return Reduction::Norm;
  if (operation == "amax") return Reduction::Largest;
  if (operation == "amin") return Reduction::Smallest;
  if (operation == "asum") return Reduction::Sizes;
  return operation.starts_with("dot") ? std::optional(Reduction::Dot) : std::nullopt;
}

// Nothing if an argument gives it.
std::optional<int> element_type(const libraries::Routine& routine) {
  for (const libraries::Operand& operand : routine.operands)
    if (operand.role >= libraries::Role::Array) return operand.element;
  return std::nullopt;
}

// What a usual call needs, apart from the kernels of real products.
std::vector<Program> programs_of(Call& call, const libraries::Routine& routine, int type) {
  using libraries::Operand;
  const std::string_view operation = routine.operation;
  const bool is_real = !is_complex(type);
  std::vector<Program> programs;
  const auto add = [&](std::string_view source) {
    programs.push_back(program_for(call, source, type));
  };
  if (std::ranges::count(routine.operands, libraries::Role::Batch, &Operand::role) != 0 ||
      is_among(operation, {"copy", "swap", "trmv", "tbmv", "tpmv", "trmm"}))
    programs.push_back(moves_for(type));
  if (is_real && is_among(operation, {"axpy", "dot"})) return {dense_vectors_program(call.queue())};
  if (const std::optional<Reduction> reduction = reduction_named(operation))
    programs.push_back(reduction_program(call, *reduction, type));
  else if (is_among(operation, {"getrf", "getrs", "getri", "matinv", "geqrf", "gels"}))
    add(embedded::kFactor);
  else if (operation.ends_with("mv") && !(is_real && operation == "gemv"))
    add(embedded::kSubstitute);
  else if (!is_among(operation, {"copy", "swap"}) &&
           !(is_real && is_among(operation, {"gemm", "gemv"})))
    add(embedded::kElementwise);
  if (is_among(operation, {"trsv", "tbsv", "tpsv", "trsm", "getrs", "getri", "matinv", "gels"}))
    add(embedded::kSubstitute);
  if (is_among(operation, {"getri", "matinv"})) add(embedded::kElementwise);
  return programs;
}

// A kind of real product that a linked routine may be asked for.
struct Product {
  int type;
  bool is_gemv;

  auto operator<=>(const Product&) const = default;
};

// The kernels of products depend on the sizes, which only a call tells. These are those of the
// squares that benchmarks like most. Each takes over half a second, and NVIDIA's driver builds one
// at a time, so there are few.
std::vector<Program> guessed_programs(const std::set<Product>& products) {
  constexpr std::size_t kMostGuessed = 5;
  std::vector<Program> guessed;
  for (const cublasOperation_t op_a : {CUBLAS_OP_N, CUBLAS_OP_T}) {
    for (const Index side : {4096, 1024, 2048, 8192, 512}) {
      for (const auto& [type, is_gemv] : products) {
        const Index n = is_gemv ? 1 : side;
        Multiplication square = {1, operand_of(op_a, side, side, side), matrix_of(side, n, side), 0,
                                 matrix_of(side, n, side)};
        square.a.type = square.b.type = square.c.type = type;
        for (const Program& program : programs_for(square, is_gemv))
          if (std::ranges::count(guessed, program) == 0) guessed.push_back(program);
        if (guessed.size() >= kMostGuessed) return guessed;
      }
    }
  }
  return guessed;
}

} // namespace

void build_ahead(const std::vector<Program>& programs) {
  std::vector<interop::ProgramText> texts;
  for (const Program& program : programs)
    texts.push_back({std::string(program.source), program.options});
  interop::build_ahead(texts);
}

void build_foreseen_kernels(Call& call) {
  struct Progress {
    bool has_begun = false;
  };
  StreamQueue& queue = call.queue();
  if (std::exchange(queue.work().state<Progress>().has_begun, true)) return;
  std::vector<Program> foreseen;
  std::set<Product> products;
  for (const char* name = __start_cuport_cublas_names; name != __stop_cuport_cublas_names;
       name += std::strlen(name) + 1) {
    const libraries::Routine* const routine = libraries::find_routine(name);
    if (!routine) continue;
    const std::optional<int> type = element_type(*routine);
    // Programs use the Ex forms mostly for halves.
    if (is_among(routine->operation, {"gemm", "gemv"}))
      products.insert({type.value_or(CUDA_R_16F), routine->operation == "gemv"});
    if (reduction_named(routine->operation)) queue.results();
    if (!type && is_among(routine->operation, {"axpy", "dot"}))
      foreseen.push_back(dense_vectors_program(queue));
    if (!type || (is_double(*type) && !queue.device().doubles)) continue;
    std::ranges::copy(programs_of(call, *routine, *type), std::back_inserter(foreseen));
  }
  std::ranges::copy(guessed_programs(products), std::back_inserter(foreseen));
  build_ahead(foreseen);
}

} // namespace cuport::blas
