// The table of routines, as verify and bench read it.
#include "libraries/routines.h"

#include <cublas_api.h>
#include <gtest/gtest.h>

#include <vector>

namespace cuport::libraries {
namespace {

const Operand& operand_of(const Routine& routine, const char* name) {
  EXPECT_GE(routine.index_of(name), 0) << name;
  return routine.operands[std::max(routine.index_of(name), 0)];
}

TEST(Table, GivesEachOperandItsRole) {
  const auto facts = [](const char* symbol, const char* name) {
    const Operand& found = operand_of(*find_routine(symbol), name);
    return std::tuple(found.role, found.element.value_or(-1), found.size, found.count,
                      found.is_written);
  };
  using enum Role;
  EXPECT_EQ(facts("cublasSgemm_v2", "c"), std::tuple(Array, CUDA_R_32F, 8, 1, true));
  EXPECT_EQ(facts("cublasSrot_v2", "c"), std::tuple(Scalar, CUDA_R_32F, 8, 1, false));
  EXPECT_EQ(facts("cublasDrotmg_v2", "param"), std::tuple(Scalar, CUDA_R_64F, 8, 5, true));
  EXPECT_EQ(facts("cublasIdamax_v2", "result"), std::tuple(Scalar, CUDA_R_32I, 8, 1, true));
  EXPECT_EQ(facts("cublasDgemmBatched", "a"), std::tuple(Batch, CUDA_R_64F, 8, 1, false));
  EXPECT_EQ(facts("cublasGemmBatchedEx", "c"), std::tuple(Batch, -1, 8, 1, true));
  EXPECT_EQ(std::get<0>(facts("cublasGemmEx", "algorithm")), Option);
  EXPECT_EQ(std::get<2>(facts("cublasSgemmStridedBatched", "stride_a")), 8U);
  EXPECT_EQ(find_routine("cublasSgemm"), nullptr);
  EXPECT_EQ(find_routine("cublasDtrsmBatched")->operation, "trsm");
}

TEST(Table, TakesTypesFromTheCall) {
  const Routine& typed = *find_routine("cublasGemmEx");
  const int zero = 0, half = CUDA_R_16F, in_double = CUBLAS_COMPUTE_64F;
  std::vector<const void*> arguments(typed.operands.size(), &zero);
  arguments[typed.index_of("type_b")] = &half;
  arguments[typed.index_of("compute")] = &in_double;
  EXPECT_EQ(size_of_data_type(typed.data_type(operand_of(typed, "b"), arguments.data())), 2U);
  EXPECT_EQ(size_of_data_type(typed.data_type(operand_of(typed, "beta"), arguments.data())), 8U);
}

} // namespace
} // namespace cuport::libraries
