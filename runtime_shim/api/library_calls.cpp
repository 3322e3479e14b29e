#include "runtime_shim/include/cuport/tools/library_calls.h"

#include "runtime_shim/api/entry.h"
#include "runtime_shim/opencl/observer.h"

using namespace cuport::api;
using namespace cuport::runtime;

bool __cuportBeginRoutine(const char* symbol, const char* label) {
  bool is_open = false;
  if (!observer) return false;
  locked([&] {
    is_open = observer->open(Observer::Of::Routine, symbol);
    if (is_open && label) observer->label(label);
  });
  return is_open;
}

void __cuportEndRoutine() { observer->close(); }
