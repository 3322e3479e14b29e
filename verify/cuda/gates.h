// Work in a stream that only the host can end.
//
// The recorder waits for an idle device before each launch. If a host function ahead of it is
// waiting for what the program does next, that wait would never end. So an event is put behind each
// such piece of work, and a launch goes unrecorded while one of those stays pending.
#pragma once

#include <cupti.h>

#include <string_view>

namespace cuport::cuda {

// By the name of the driver's function, without any "_v2" or "_ptsz".
bool is_gate(std::string_view name);

// For a successful call of such a function.
void note_gate(const CUpti_CallbackData& call);

// Throws capture::Unrecordable if one stays shut.
void wait_for_gates();

} // namespace cuport::cuda
