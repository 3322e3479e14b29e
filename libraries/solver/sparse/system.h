// A sparse matrix on its way from a pattern to solutions, by any method and on either side. Each
// stage refuses to run before the one that it needs.
#pragma once

#include "libraries/solver/sparse/device.h"
#include "libraries/solver/sparse/host.h"

namespace cuport::solver {

enum class Place : unsigned char { Host, Device };

class System {
public:
  System(Method method, Place place) : method_(method), place_(place) {}

  Method method() const { return method_; }
  Place place() const { return place_; }

  // `order` is for both the rows and the columns, and is empty for none.
  void analyse(SparseWork& work, const Pattern& a, const Indices& order = {});
  void expect_shape(int rows, int columns) const;
  void expect_count(int count) const;
  // Allocates, and builds kernels. The next stage does it if need be.
  void prepare(SparseWork& work, cudaDataType type);
  bool is_prepared(cudaDataType type) const { return stage_ >= Stage::Prepared && type == type_; }
  std::size_t bytes() const; // Of its values. On the host, only those of A are known beforehand.
  // Takes the values of A - shift I.
  void load(SparseWork& work, cudaDataType type, const void* values,
            std::complex<double> shift = 0);
  void factor(SparseWork& work, cudaDataType type, double threshold = 1);

  void solve(SparseWork& work, cudaDataType type, const void* b, void* x) const;
  std::vector<double> pivots(SparseWork& work, cudaDataType type) const; // Their sizes. Waits.
  int zero_pivot(SparseWork& work, cudaDataType type, double tolerance) const; // The first, or -1.
  const HostLu& lu();
  void expect_factored(cudaDataType type) const;

private:
  enum class Stage : unsigned char { Empty, Analysed, Prepared, Loaded, Factored };

  void plan(SparseWork& work);
  template <class Self, class Body> static void on_device(Self& self, const Body& body);

  Method method_;
  Place place_;
  Stage stage_ = Stage::Empty;
  cudaDataType type_ = CUDA_R_32F;
  int rows_ = 0, columns_ = 0, count_ = 0;
  bool can_shift_ = false;
  Pattern pattern_; // In its order. For the host, by columns.
  std::vector<Source> b_sources_, x_sources_;

  std::optional<HostFactors> host_;
  HostValues host_values_;
  std::optional<HostLu> lu_;

  std::optional<LineFactors> lines_;
  std::optional<FrontFactors> fronts_;
  Collector take_b_, give_x_;
};

} // namespace cuport::solver
