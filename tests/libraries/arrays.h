// Seeded operands in any of the four types. The host always holds them as complex doubles, so that
// one untemplated test, and one routine of the CPU's library, serve all four.
#pragma once

#include "libraries/routines.h"
#include "support/environment.h"

#include <cuda_runtime_api.h>
#include <library_types.h>

#include <gtest/gtest.h>

#include <complex>
#include <functional>
#include <memory>
#include <random>
#include <vector>

#define ASSERT_OK(call) ASSERT_EQ(static_cast<int>(call), 0)
#define EXPECT_OK(call) EXPECT_EQ(static_cast<int>(call), 0)

namespace cuport::testing {

using Number = std::complex<double>;
using Numbers = std::vector<Number>;

struct Type {
  const char* name;
  cudaDataType code;
  bool is_complex, is_double;

  std::size_t size() const { return libraries::size_of_data_type(code); }
  double epsilon() const { return is_double ? 0x1p-52 : 0x1p-23; }
  std::vector<char> encode(const Numbers& numbers) const;
  Numbers decode(const std::vector<char>& bytes) const;
};
constexpr Type kTypes[] = {{"S", CUDA_R_32F, false, false},
                           {"D", CUDA_R_64F, false, true},
                           {"C", CUDA_C_32F, true, false},
                           {"Z", CUDA_C_64F, true, true}};
constexpr Type kNarrowTypes[] = {{"half", CUDA_R_16F, false, false},
                                 {"bfloat16", CUDA_R_16BF, false, false},
                                 {"int8", CUDA_R_8I, false, false}};
inline void PrintTo(const Type& type, std::ostream* out) { *out << type.name; }

// Device memory between two guards, which reading it back checks.
class Buffer {
public:
  Buffer(const void* content, std::size_t bytes);
  template <class T>
  explicit Buffer(const std::vector<T>& content)
      : Buffer(content.data(), content.size() * sizeof(T)) {}

  template <class T = void> T* get() const { return static_cast<T*>(start()); }
  template <class T> std::vector<T> read() const {
    std::vector<T> content(bytes_ / sizeof(T));
    read_into(content.data());
    return content;
  }

private:
  void* start() const;
  void read_into(void* content) const;

  std::shared_ptr<void> memory_;
  std::size_t bytes_;
};

struct Array : Buffer {
  Array(const Type& type, const Numbers& numbers) : Buffer(type.encode(numbers)), type(type) {}
  Numbers numbers() const { return type.decode(read<char>()); }

  Type type;
};

// By columns.
struct Matrix {
  Matrix(int rows, int columns, Number each = 0)
      : rows(rows), columns(columns), values(std::size_t{1} * rows * columns, each) {}

  Number& operator()(int i, int j) { return values[std::size_t{1} * j * rows + i]; }
  Number operator()(int i, int j) const { return values[std::size_t{1} * j * rows + i]; }
  // 0, 1 or 2, as in CUDA's libraries: as it is, transposed, or conjugated too.
  Matrix with(int operation) const;
  // With `gap` elements of a known value after each column.
  Numbers padded(int gap) const;

  int rows, columns;
  Numbers values;
};

// alpha A B + beta C, by OpenBLAS.
Matrix product(Number alpha, const Matrix& a, const Matrix& b, Number beta, Matrix c);
Matrix product(const Matrix& a, const Matrix& b);

// No difference is larger than `tolerance` times the largest element that is wanted.
::testing::AssertionResult are_close(const Numbers& got, const Numbers& wanted, double tolerance);

inline bool wants_slow_tests() { return !support::variable("CUPORT_SLOW_TESTS").empty(); }

// Captures what `record` puts in the stream that it is given, and launches that graph twice.
void run_twice_as_graph(const std::function<void(cudaStream_t)>& record);

// The maker of the GPU that the libraries believe they run on.
constexpr unsigned kNvidia = 0x10DE, kAmd = 0x1002;
inline unsigned vendor = 0;

class TypedTest : public ::testing::TestWithParam<Type> {
protected:
  ~TypedTest() override { vendor = 0; }

  // Multiples of 1/8 up to 1, never zero. Short sums of their products are exact in every type.
  Number number();
  Numbers numbers(std::size_t count);
  Matrix matrix(int rows, int columns);
  int below(int limit) { return static_cast<int>(random_() % limit); }
  Array array(const Numbers& content) const { return {type_, content}; }

  const Type type_ = GetParam();
  std::mt19937 random_{7};
};

#define FOR_EACH_TYPE(Suite)                                                                       \
  INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::ValuesIn(kTypes),                                   \
                           ::testing::PrintToStringParamName())

// Calls routine(P, T) for the test's type, where P is the letter in a routine's name.
#define IN_TYPE(routine)                                                                           \
  (type_.is_complex ? (type_.is_double ? routine(Z, cuDoubleComplex) : routine(C, cuComplex))      \
                    : (type_.is_double ? routine(D, double) : routine(S, float)))

} // namespace cuport::testing
