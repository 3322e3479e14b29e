// Where nvcc and Clang disagree on the side that a declaration belongs to.
#pragma once

#include "translator/frontend/dialect_editor.h"

#include <clang/Basic/SourceLocation.h>

namespace clang {
class ASTContext;
class Diagnostic;
class Sema;
} // namespace clang

namespace cuport::frontend {

// nvcc gives a function every side that any of its declarations names, and ignores the side of a
// defaulted member. Clang sees overloads, so each declaration must name them all.
void unite_sides(clang::Sema& sema, SourceEditor& editor);

// Under nvcc an explicit instantiation or specialisation need not repeat its template's sides.
// Each is given by the place of its name.
void inherit_sides(clang::Sema& sema, clang::SourceLocation instance, clang::SourceLocation pattern,
                   SourceEditor& editor);

// Under nvcc a __host__ __device__ function may call host code, so long as no kernel gets there.
// Clang allows that in inline functions alone. Call this before parsing the device side.
void defer_checks_of_two_sided_functions(clang::ASTContext& context);

// nvcc also lets a __device__ function call host code, if it is a template or inline and nothing
// uses it. Such a function gets both sides. `note` names a callee that is on the wrong side.
void defer_host_calls(const clang::Diagnostic& note, clang::Sema& sema, SourceEditor& editor);

// nvcc lets host code ask for the type of a call to a __device__ function. The function that asks
// gets both sides. `note` names a callee that is on the wrong side.
void allow_unevaluated_calls(const clang::Diagnostic& note, clang::Sema& sema,
                             SourceEditor& editor);

// To nvcc a `const float` may be used in a constant expression. Those that can become constexpr.
void make_reals_constant(clang::Sema& sema, SourceEditor& editor);

// Nothing constructs or destroys a __shared__ object, so nvcc lets host functions stand for that.
// They get both sides.
void share_host_constructors(clang::Sema& sema, SourceEditor& editor);

// A program may define a blockDim or gridDim of its own at file scope. Clang takes it for the
// built-in one, of which the host has no value. Call this on the host's side.
void yield_launch_shapes(clang::Sema& sema, SourceEditor& editor);

// A lambda with [=] refers to the variables that carry kSharedAnnotation, as to any static one.
void share_captured_variables(clang::Sema& sema, SourceEditor& editor);

// Makes the variables that carry kSharedAnnotation __shared__ again, with no initialiser.
void restore_shared_variables(clang::Sema& sema);

// Whether Clang is now in the body of a function that runs on the device alone.
bool in_device_function(clang::Sema& sema);

bool at_file_scope(const clang::Sema& sema);

} // namespace cuport::frontend
