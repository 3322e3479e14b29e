#include "libraries/blas/api/launch.h"

#include "libraries/blas/embedded.h"

#include <bit>
#include <climits>

namespace cuport::blas {

Program program_for(Call& call, std::string_view source, int type) {
  const runtime::Capabilities& device = call.queue().device();
  if (is_double(type) && !device.doubles)
    throw runtime::Error(cudaErrorNotSupported, device.name + " has no double precision");
  Program program = {source,
                     device.precise_divide_sqrt ? "-cl-fp32-correctly-rounded-divide-sqrt" : ""};
  define(program.options, "DATA_TYPE", type);
  return program;
}

Program moves_for(int type) {
  constexpr const char* kBySize[] = {"uchar", "ushort", "uint", "uint2", "uint4"};
  return {embedded::kMoves,
          std::string("-DBITS=") + kBySize[std::countr_zero(libraries::size_of_data_type(type))]};
}

Program reduction_program(Call& call, Reduction operation, int type) {
  Program program = program_for(call, embedded::kReduce, type);
  define(program.options, "OPERATION", static_cast<int>(operation));
  return program;
}

Index group_size_on(Call& call) {
  return std::bit_floor(std::min<std::size_t>(256, call.queue().device().max_group_size));
}

ViewArgument::ViewArgument(const View& view)
    : offset(view.offset), row_step(view.row_step), column_step(view.column_step),
      batch_step(view.batch_step), below(view.below), above(view.above), row_bend(view.row_bend),
      column_bend(view.column_bend), mirror(static_cast<cl_int>(view.mirror)),
      has_unit_diagonal(view.has_unit_diagonal), is_conjugated(view.is_conjugated),
      type(view.type) {}

Grid::Grid(Call& call, const View& result, bool is_crosswise) : size(group_size_on(call)) {
  constexpr Index kEach = 4;
  const Index wanted = std::bit_ceil<std::uint64_t>(divide_up(result.rows, kEach));
  domain =
      domain_of(result, std::min({size, wanted, is_crosswise && result.columns > 1 ? 16 : size}));
  groups =
      divide_up(result.rows, kEach * domain.height) * divide_up(domain.lines, size / domain.height);
  supports(groups <= INT_MAX, "this call has too many elements");
}

void KernelArguments::add(const View& view) {
  add(view.memory ? view.memory : spare_);
  add(ViewArgument(view));
}

void KernelArguments::add(const Scalar& scalar) {
  const auto bits_of = [&](double part) -> cl_ulong {
    return has_doubles_ ? std::bit_cast<cl_ulong>(part)
                        : std::bit_cast<cl_uint>(static_cast<float>(part));
  };
  const struct {
    cl_ulong real, imaginary;
    cl_long offset;
    cl_int type, is_conjugated;
  } given = {bits_of(scalar.value.real), bits_of(scalar.value.imaginary), scalar.offset,
             scalar.memory ? scalar.type : -1, scalar.is_conjugated};
  add(scalar.memory ? scalar.memory : spare_);
  add(given);
}

void KernelArguments::add_bytes(const void* value, std::size_t size) {
  runtime::check(clSetKernelArg(kernel_, next_++, size, value),
                 "pass an argument to a BLAS kernel");
}

} // namespace cuport::blas
