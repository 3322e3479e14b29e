#include "bench/workloads/problem.h"

#include <climits>
#include <sstream>

namespace cuport::bench {
namespace {

std::string mebibytes(double bytes) {
  return std::to_string(std::llround(bytes / (1 << 20))) + " MiB";
}

} // namespace

void Problem::reserve(double host_bytes) {
  host_bytes_ += host_bytes;
  if (host_bytes_ > most_bytes_)
    throw Unfit("it does not fit in memory: it needs at least " + mebibytes(host_bytes_) +
                ", and each side may take " + mebibytes(most_bytes_));
}

const Buffer& Problem::allocate(std::vector<Buffer>& list, double count, std::size_t each) {
  // The margin is for indices that pass the end by a block before they are tested.
  if (count > INT_MAX - (1 << 20))
    throw Unfit("it does not fit: the kernels index with int, and an array would be too long");
  const bool is_scratch = &list == &scratch_;
  const double bytes = std::max(count, 1.0) * static_cast<double>(each);
  const bool shares_memory = !engine_.is_host() && device_.kind == "cpu";
  reserve(bytes * ((engine_.is_host() || !is_scratch) + shares_memory));
  return list.emplace_back(engine_.allocate(static_cast<std::size_t>(bytes), is_scratch));
}

Method& Problem::define(const std::string& variant, Run run) {
  return methods_[variant] = {.run = std::move(run)};
}

void Problem::define_loops(std::size_t count, const RangeWork& loop, const Run& last) {
  define("sequential", [=] {
    loop(0, count);
    last();
  });
  define("threaded", [=] {
    parallel_for(count, loop);
    last();
  });
}

const Method& Problem::method(const std::string& variant) const {
  const auto found = methods_.find(variant);
  if (found == methods_.end()) throw std::logic_error("the workload defines no '" + variant + "'");
  return found->second;
}

void Problem::upload(const Method& method) {
  if (method.upload) return method.upload();
  for (const Buffer& buffer : inputs_) engine_.upload(buffer);
}

void Problem::download() {
  for (const Buffer& buffer : outputs_) engine_.download(buffer);
}

void Problem::poison() {
  for (const Buffer& buffer : outputs_) engine_.poison(buffer);
  for (const Buffer& buffer : scratch_) engine_.poison(buffer);
}

std::string Problem::verdict(const Method& method) const {
  return method.check ? method.check() : check();
}

std::string mismatch(const std::string& what, std::size_t index, double found, double expected) {
  std::ostringstream text;
  text.precision(10);
  text << what << ' ' << index << " is " << found << ", and should be " << expected;
  return text.str();
}

} // namespace cuport::bench
