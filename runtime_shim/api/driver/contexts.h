// A context is a name for a device. All those of one device share its memory and its streams, and
// each only remembers what to release when it is destroyed.
#pragma once

#include <functional>

namespace cuport::api {

// Call these under the lock. The first does nothing in a primary context, which a reset clears.
void release_with_context(const void* object, std::function<void()> release);
void forget_in_contexts(const void* object);

} // namespace cuport::api
