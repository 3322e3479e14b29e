// How one problem is solved. VkFFT works on the program's own arrays if they have cuFFT's basic
// layout. Any other problem is *staged*: it becomes a dense complex one in the work area.
#pragma once

#include "libraries/fft/request.h"
#include "libraries/fft/transform.h"

namespace cuport::fft {

class Route {
public:
  // Touches no memory of the device's. With `is_in_place`, input and output may be one array.
  Route(const Problem& problem, bool is_in_place, const Hardware& hardware);

  bool suits(const Problem& problem, bool is_in_place) const;
  std::size_t work_bytes() const;
  const char* label() const { return transform_ ? kLabel : nullptr; }
  void prepare(Session& session);
  void run(Work& work, const void* in, void* out, bool is_inverse, void* work_area) const;

private:
  std::size_t staging_bytes() const;
  template <class R>
  void run_self_sorting(Work& work, const void* in, void* out, bool is_inverse) const;
  template <class R>
  void run_staged(Work& work, const void* in, void* out, bool is_inverse, char* work_area) const;

  Problem problem_;
  bool is_staged_ = false, may_be_in_place_ = true, is_self_sorting_ = false;
  std::optional<Transform> transform_; // None if it is self-sorting or every dimension is 1.
};

} // namespace cuport::fft
