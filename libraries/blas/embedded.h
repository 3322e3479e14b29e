// The files in kernels/ and tuning/, which CMakeLists.txt joins and compiles in.
#pragma once

#include <string_view>

namespace cuport::blas::embedded {

extern const std::string_view kTiled, kDirect, kPack, kSplitPack, kSplitMultiply;
extern const std::string_view kTypedTiled, kTypedVector, kTypedAround, kTypedPeak;
extern const std::string_view kWgmma, kWgmmaPack, kWgmmaSplitPack;
extern const std::string_view kMoves, kElementwise, kReduce, kSubstitute, kFactor, kGivens, kTrial;
extern const std::string_view kDenseVectors, kFp8;
extern const std::string_view kTuningH100, kTuningNvidia, kTuningGpu, kTuningCpu;

} // namespace cuport::blas::embedded
