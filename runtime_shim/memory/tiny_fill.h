// On NVIDIA a tiny upload on a plain queue costs less than a launch or a fill.
#pragma once

#include "runtime_shim/queue/enqueue.h"
#include "runtime_shim/queue/queue.h"

namespace cuport::runtime {

// False if the fill is better done in another way. Call it inside the fill's Submission, for memory
// that the host never looks at.
bool fill_by_upload(Queue& queue, const Region& to, FillPattern value, const cudaExtent& box);

} // namespace cuport::runtime
