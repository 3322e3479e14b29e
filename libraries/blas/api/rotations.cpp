// Level 1: plane rotations.
#include "libraries/blas/api/elementwise.h"
#include "libraries/blas/api/entry.h"

#include <cmath>

namespace cuport::blas {
namespace {

using Real = double;
using std::isfinite;
#include "libraries/blas/kernels/routines/givens.h"

void rot(Call& call, Index n, Pointer x, Index incx, Pointer y, Index incy, Pointer c, Pointer s) {
  if (n <= 0) return;
  const View first = call.vector(x, n, incx);
  elementwise(call, "rotate_pairs", first, first, call.vector(y, n, incy), call.scalar(c),
              call.scalar(s));
}

void rot(Call& call, Index n, void* x, int type_x, Index incx, void* y, int type_y, Index incy,
         const void* c, const void* s, int type_s, int execution) {
  expect_types(execution, {type_x, type_y}, {type_s});
  rot(call, n, {x, type_x}, incx, {y, type_y}, incy, {c, type_s}, {s, type_s});
}

void rotm(Call& call, Index n, Pointer x, Index incx, Pointer y, Index incy, Pointer param) {
  if (n <= 0) return;
  const View first = call.vector(x, n, incx);
  const auto number = [&](int place) { return call.scalar(param + place); };
  elementwise(call, "rotate_modified", first, first, call.vector(y, n, incy), number(0), number(1),
              number(2), number(3), number(4));
}

void rotm(Call& call, Index n, void* x, int type_x, Index incx, void* y, int type_y, Index incy,
          const void* param, int type_param, int execution) {
  expect_types(execution, {real_type(type_x), type_x, type_y}, {type_param});
  rotm(call, n, {x, type_x}, incx, {y, type_y}, incy, {param, type_param});
}

// `numbers` are those of a Rotation: four, or nine for a modified one.
void construct_rotation(Call& call, const std::vector<Pointer>& numbers) {
  const bool is_modified = numbers.size() > 4;
  const int type = numbers[0].type;
  for (const Pointer& number : numbers)
    expect(number.address != nullptr, "a pointer to a scalar is null");
  if (call.has_scalars_on_device()) {
    const auto view = [&](int place) { return call.vector(numbers[place], place < 4 ? 1 : 5, 1); };
    const View first = view(0);
    const Program program = program_for(call, embedded::kGivens, type);
    return launch(call, call.queue().kernel(program, "construct_rotation"), 1, 1, first,
                  cl_int{is_modified}, first, view(1), view(2), view(3),
                  is_modified ? view(4) : first);
  }
  Rotation rotation = {};
  for (std::size_t i = 0; i < 4; ++i) {
    const libraries::Parts parts = libraries::load_element(numbers[i].type, numbers[i].address);
    rotation.at[i][0] = parts.real;
    rotation.at[i][1] = parts.imaginary;
  }
  construct(&rotation, is_modified, is_complex(type));
  for (std::size_t i = 0; i < numbers.size(); ++i)
    if ((rotation.unwritten >> i & 1) == 0)
      libraries::store_element(numbers[i].type, const_cast<std::byte*>(numbers[i].address),
                               {rotation.at[i][0], rotation.at[i][1]});
}

void rotg(Call& call, Pointer a, Pointer b, Pointer c, Pointer s) {
  construct_rotation(call, {a, b, c, s});
}

void rotg(Call& call, void* a, void* b, int type_b, void* c, void* s, int type_s, int execution) {
  expect_types(execution, {type_b, type_s}, {});
  rotg(call, {a, type_b}, {b, type_b}, {c, type_s}, {s, type_s});
}

void rotmg(Call& call, Pointer d1, Pointer d2, Pointer x1, Pointer y1, Pointer param) {
  construct_rotation(call, {d1, d2, x1, y1, param, param + 1, param + 2, param + 3, param + 4});
}

void rotmg(Call& call, void* d1, int type_d1, void* d2, int type_d2, void* x1, int type_x1,
           const void* y1, int type_y1, void* param, int type_param, int execution) {
  expect_types(execution, {real_type(type_d1), type_d1}, {type_d2, type_x1, type_y1, type_param});
  rotmg(call, {d1, type_d1}, {d2, type_d2}, {x1, type_x1}, {y1, type_y1}, {param, type_param});
}

} // namespace
} // namespace cuport::blas

CUPORT_BLAS_DEFINE(CUPORT_BLAS_ROTATIONS)
CUPORT_BLAS_CONSTRUCTIONS(CUPORT_BLAS_ENTRY, CUPORT_PARAMETER)
