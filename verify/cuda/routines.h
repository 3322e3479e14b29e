// Records a call of a library's routine.
//
// The files that define the routines with cuport's own declarations cannot also see NVIDIA's
// headers. This is the line between the two.
#pragma once

#include "libraries/routines.h"
#include "verify/recording/recording.h"

#include <functional>

namespace cuport::cuda {

// What a routine may leave undefined, with addresses as the offsets.
using FindMarks = std::function<std::vector<recording::Mark>()>;

// `state` asks the handle for it, and gives nothing for one that is no good. `call` calls the real
// routine, and gives its status, as this does.
int watch_routine(const libraries::Routine& routine, const void* const* arguments,
                  const std::function<std::optional<recording::BlasState>()>& state,
                  const std::function<int()>& call, const FindMarks& marks = {});

// For a call that only prepares a later one, which is checked in its place. The name is a literal.
int watch_stage(const char* name, const std::function<int()>& call);

} // namespace cuport::cuda
