#include "tests/libraries/arrays.h"

#include <cblas.h>

#include <algorithm>

extern "C" unsigned __wrap___cuportVendor() { return cuport::testing::vendor; }

namespace cuport::testing {
namespace {

constexpr std::size_t kGuard = 256;
constexpr char kGuardByte = 0x5A;

} // namespace

std::vector<char> Type::encode(const Numbers& numbers) const {
  std::vector<char> bytes(numbers.size() * size());
  for (std::size_t i = 0; i < numbers.size(); ++i)
    libraries::store_element(code, &bytes[i * size()], {numbers[i].real(), numbers[i].imag()});
  return bytes;
}

Numbers Type::decode(const std::vector<char>& bytes) const {
  Numbers numbers(bytes.size() / size());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const libraries::Parts parts = libraries::load_element(code, &bytes[i * size()]);
    numbers[i] = {parts.real, parts.imaginary};
  }
  return numbers;
}

Buffer::Buffer(const void* content, std::size_t bytes) : bytes_(bytes) {
  std::vector<char> all(bytes + 2 * kGuard, kGuardByte);
  std::copy_n(static_cast<const char*>(content), bytes, &all[kGuard]);
  void* memory = nullptr;
  EXPECT_OK(cudaMalloc(&memory, all.size()));
  memory_.reset(memory, cudaFree);
  EXPECT_OK(cudaMemcpy(memory, all.data(), all.size(), cudaMemcpyHostToDevice));
}

void* Buffer::start() const { return static_cast<char*>(memory_.get()) + kGuard; }

void Buffer::read_into(void* content) const {
  std::vector<char> all(bytes_ + 2 * kGuard);
  EXPECT_OK(cudaMemcpy(all.data(), memory_.get(), all.size(), cudaMemcpyDeviceToHost));
  std::copy_n(&all[kGuard], bytes_, static_cast<char*>(content));
  for (const std::size_t guard : {std::size_t{0}, kGuard + bytes_})
    EXPECT_EQ(std::string(&all[guard], kGuard), std::string(kGuard, kGuardByte));
}

Matrix Matrix::with(int operation) const {
  if (operation == 0) return *this;
  Matrix result(columns, rows);
  for (int j = 0; j < columns; ++j)
    for (int i = 0; i < rows; ++i)
      result(j, i) = operation == 2 ? std::conj((*this)(i, j)) : (*this)(i, j);
  return result;
}

Numbers Matrix::padded(int gap) const {
  Matrix result(rows + gap, columns, -3);
  for (int j = 0; j < columns; ++j)
    for (int i = 0; i < rows; ++i) result(i, j) = (*this)(i, j);
  return result.values;
}

Matrix product(Number alpha, const Matrix& a, const Matrix& b, Number beta, Matrix c) {
  cblas_zgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, c.rows, c.columns, a.columns, &alpha,
              a.values.data(), std::max(a.rows, 1), b.values.data(), std::max(b.rows, 1), &beta,
              c.values.data(), std::max(c.rows, 1));
  return c;
}

Matrix product(const Matrix& a, const Matrix& b) {
  return product(1, a, b, 0, {a.rows, b.columns});
}

::testing::AssertionResult are_close(const Numbers& got, const Numbers& wanted, double tolerance) {
  if (got.size() != wanted.size())
    return ::testing::AssertionFailure() << got.size() << " elements, not " << wanted.size();
  double largest = 0;
  for (const Number& each : wanted) largest = std::max(largest, std::abs(each));
  for (std::size_t i = 0; i < got.size(); ++i)
    if (!(std::abs(got[i] - wanted[i]) <= tolerance * largest))
      return ::testing::AssertionFailure() << "element " << i << " is " << got[i] << ", not "
                                           << wanted[i] << ": " << got[i] - wanted[i] << " off";
  return ::testing::AssertionSuccess();
}

void run_twice_as_graph(const std::function<void(cudaStream_t)>& record) {
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t ready = nullptr;
  ASSERT_OK(cudaStreamCreate(&stream));
  ASSERT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  record(stream);
  ASSERT_OK(cudaStreamEndCapture(stream, &graph));
  ASSERT_OK(cudaGraphInstantiateWithFlags(&ready, graph, 0));
  for (int round = 0; round < 2; ++round) EXPECT_OK(cudaGraphLaunch(ready, stream));
  EXPECT_OK(cudaStreamSynchronize(stream));
  EXPECT_OK(cudaGraphExecDestroy(ready));
  EXPECT_OK(cudaGraphDestroy(graph));
  EXPECT_OK(cudaStreamDestroy(stream));
}

Number TypedTest::number() {
  const auto part = [&] {
    const int eighths = below(16) - 8;
    return (eighths < 0 ? eighths : eighths + 1) / 8.0;
  };
  return {part(), type_.is_complex ? part() : 0};
}

Numbers TypedTest::numbers(std::size_t count) {
  Numbers result(count);
  for (Number& each : result) each = number();
  return result;
}

Matrix TypedTest::matrix(int rows, int columns) {
  Matrix result(rows, columns);
  result.values = numbers(result.values.size());
  return result;
}

} // namespace cuport::testing
