// The CPU's answer to C = A B, at a cost that stays small when the matrices are large.
//
// The inputs are small whole numbers, so every sum is exact in a float whatever its order, and the
// checks are equalities, which NaN fails. Up to 512 x 512 x 512 the CPU computes every row of C;
// beyond that, evenly spread rows. Every row is also checked through its product with a random
// vector x, since C x = A (B x): one wrong element changes that.
#pragma once

#include "measure.h"

class Reference {
public:
  static constexpr int kLargestInput = 8;
  static constexpr int kLongestSum = (1 << 24) / (kLargestInput * kLargestInput);

  Reference(int m, int n, int k, const std::vector<float>& a, const std::vector<float>& b)
      : m_(m), n_(n), weights_(random_values<double>(n, 1, 1024, 3)) {
    std::vector<double> b_weighted(k);
    for (int row = 0; row < k; ++row) b_weighted[row] = dot(&b[size_t(row) * n], weights_);
    for (int row = 0; row < m; ++row) weighted_.push_back(dot(&a[size_t(row) * k], b_weighted));

    row_step_ = int((double(m) * n * k - 1) / (1 << 27)) + 1;
    for (int row = 0; row < m; row += row_step_) {
      std::vector<float> sums(n);
      for (int i = 0; i < k; ++i)
        for (int column = 0; column < n; ++column)
          sums[column] += a[size_t(row) * k + i] * b[size_t(i) * n + column];
      rows_.push_back(sums);
    }
  }

  // -1 if there is none.
  int first_wrong_row(const std::vector<float>& c) const {
    for (int row = 0; row < m_; ++row) {
      const float* values = &c[size_t(row) * n_];
      const bool computed = row % row_step_ == 0;
      if (dot(values, weights_) != weighted_[row] ||
          (computed && !std::equal(values, values + n_, rows_[row / row_step_].begin())))
        return row;
    }
    return -1;
  }

private:
  static double dot(const float* values, const std::vector<double>& weights) {
    double sum = 0;
    for (size_t i = 0; i < weights.size(); ++i) sum += values[i] * weights[i];
    return sum;
  }

  int m_, n_, row_step_;
  std::vector<double> weights_, weighted_;
  std::vector<std::vector<float>> rows_;
};
