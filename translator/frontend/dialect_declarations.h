// Where nvcc and Clang disagree on the side that a declaration belongs to.
#pragma once

#include "translator/frontend/dialect_files.h"

#include <clang/Basic/SourceLocation.h>

namespace clang {
class ASTContext;
class Sema;
} // namespace clang

namespace cuport::frontend {

// nvcc gives a function every side that any of its declarations names, and ignores the side of a
// defaulted member. Clang sees overloads, so each declaration must name them all.
void unite_sides(clang::Sema& sema, EditsByFile& edits);

// Under nvcc an explicit instantiation or specialisation need not repeat its template's sides.
// Each is given by the place of its name.
void inherit_sides(clang::Sema& sema, clang::SourceLocation instance, clang::SourceLocation pattern,
                   EditsByFile& edits);

// Under nvcc a __host__ __device__ function may call host code, so long as no kernel gets there.
// Clang allows that in inline functions alone. Call this before parsing the device side.
void defer_checks_of_two_sided_functions(clang::ASTContext& context);

// Makes the variables that carry kSharedAnnotation __shared__ again, with no initialiser.
void restore_shared_variables(clang::Sema& sema);

// Whether Clang is now in the body of a function that runs on the device alone.
bool in_device_function(clang::Sema& sema);

bool at_file_scope(const clang::Sema& sema);

} // namespace cuport::frontend
