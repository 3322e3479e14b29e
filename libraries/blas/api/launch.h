// Starts the kernels of kernels/routines/, whose parameters follow a few conventions.
//
// A View or a Scalar becomes two arguments: its memory, and a struct that says how to read that.
#pragma once

#include "libraries/blas/api/call.h"

namespace cuport::blas {

// Throws if the device lacks the type's precision.
Program program_for(Call& call, std::string_view source, int type);
// For kernels/routines/moves.cl.
Program moves_for(int type);

// As kernels/routines/reduce.cl numbers them.
enum class Reduction : std::uint8_t { Norm, Largest, Smallest, Sizes, Dot };
Program reduction_program(Call& call, Reduction operation, int type);

// A power of two.
Index group_size_on(Call& call);

// As kernels/routines/views.cl has them.
struct Domain {
  cl_long rows, columns, lines, height;
};
struct ViewArgument {
  explicit ViewArgument(const View& view);

  cl_long offset, row_step, column_step, batch_step, below, above;
  cl_int row_bend, column_bend, mirror, has_unit_diagonal, is_conjugated, type;
};

inline Domain domain_of(const View& view, Index height) {
  return {view.rows, view.columns, view.columns * view.batch, height};
}

// For a kernel with FOR_EACH_PLACE. Work-groups are square if any operand does not lie by columns.
struct Grid {
  Grid(Call& call, const View& result, bool is_crosswise = false);

  Index size, groups;
  Domain domain;
};

class KernelArguments {
public:
  // Some drivers refuse a null buffer, so what has no memory gets `spare`.
  KernelArguments(cl_kernel kernel, cl_mem spare, bool has_doubles)
      : kernel_(kernel), spare_(spare), has_doubles_(has_doubles) {}

  void add(const View& view);
  void add(const Scalar& scalar);
  template <class T> void add(const T& value) { add_bytes(&value, sizeof value); }

private:
  void add_bytes(const void* value, std::size_t size);

  cl_kernel kernel_;
  cl_mem spare_;
  bool has_doubles_;
  cl_uint next_ = 0;
};

// `result` is any of the kernel's views that has memory, and gives the precision of the scalars.
template <class... Arguments>
void launch(Call& call, cl_kernel kernel, Index groups, Index size, const View& result,
            const Arguments&... arguments) {
  KernelArguments list(kernel, result.memory, is_double(result.type));
  (list.add(arguments), ...);
  call.queue().launch(kernel, groups, size);
}

} // namespace cuport::blas
