#include "translator/emit/reserved.h"

#include <algorithm>
#include <set>
#include <sstream>

namespace cuport::emit {
namespace {

using Words = std::set<std::string>;

Words split(const char* text) {
  std::istringstream in(text);
  Words words;
  for (std::string word; in >> word;) words.insert(word);
  return words;
}

bool has_prefix(const std::string& name, const Words& prefixes) {
  return std::ranges::any_of(prefixes,
                             [&](const std::string& prefix) { return name.starts_with(prefix); });
}

// `float`, `uint4`, `half16`, and the reserved `float4x4`.
bool is_arithmetic_type(const std::string& name) {
  static const Words kScalars =
      split("bool char uchar short ushort int uint long ulong ulonglong half float double quad");
  static const Words kWidths = split("2 3 4 8 16");
  const std::size_t digit = std::min(name.find_first_of("0123456789"), name.size());
  const std::string width = name.substr(digit, name.find('x', digit) - digit);
  return kScalars.contains(name.substr(0, digit)) && (width.empty() || kWidths.contains(width));
}

// `convert_int4_sat`, `as_float`.
bool is_conversion(const std::string& name) {
  const std::size_t start = name.find('_') + 1;
  return (name.starts_with("convert_") || name.starts_with("as_")) &&
         is_arithmetic_type(name.substr(start, name.find('_', start) - start));
}

} // namespace

bool is_reserved(const std::string& name) {
  static const Words kWords = split(
      "asm auto break case const continue default do else enum extern for goto if inline register "
      "restrict return signed sizeof static struct switch typedef typeof union unsigned void "
      "volatile while true false kernel global local constant private generic read_only write_only "
      "read_write uniform pipe vec_step complex imaginary size_t ptrdiff_t intptr_t uintptr_t "
      "event_t sampler_t queue_t clk_event_t ndrange_t reserve_id_t image1d_t image1d_array_t "
      "image1d_buffer_t image2d_t image2d_array_t image2d_depth_t image2d_array_depth_t "
      "image2d_msaa_t image3d_t memory_order memory_scope atomic_int atomic_uint atomic_long "
      "atomic_ulong atomic_float atomic_double atomic_flag defined linux unix NULL NAN INFINITY "
      "MAXFLOAT HUGE_VAL HUGE_VALF CHAR_BIT CHAR_MAX CHAR_MIN SCHAR_MAX SCHAR_MIN UCHAR_MAX "
      "SHRT_MAX "
      "SHRT_MIN USHRT_MAX INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN ULONG_MAX M_E M_E_F M_LOG2E "
      "M_LOG2E_F M_LOG10E M_LOG10E_F M_LN2 M_LN2_F M_LN10 M_LN10_F M_PI M_PI_F M_PI_2 M_PI_2_F "
      "M_PI_4 M_PI_4_F M_1_PI M_1_PI_F M_2_PI M_2_PI_F M_2_SQRTPI M_2_SQRTPI_F M_SQRT2 M_SQRT2_F "
      "M_SQRT1_2 M_SQRT1_2_F MAX_WORK_DIM IMG_RO_AQ IMG_WO_AQ IMG_RW_AQ CLANG_MAJOR");
  // Intel's runtime takes a parameter for an image if the name of its type starts like one's.
  static const Words kPrefixes =
      split("CL_ CLK_ cl_ cles_ FLT_ DBL_ FP_ POCL_ LLVM_ CUPORT_ memory_order_ memory_scope_ "
            "image1d_ image2d_ image3d_");
  static const Words kHalfLimits =
      split("HALF_DIG HALF_MANT_DIG HALF_MAX HALF_MIN HALF_EPSILON HALF_RADIX");
  return kWords.contains(name) || kHalfLimits.contains(name) || is_arithmetic_type(name) ||
         has_prefix(name, kPrefixes);
}

bool is_builtin_function(const std::string& name) {
  static const Words kWords = split(
      "abs abs_diff acos acosh acospi add_sat all any asin asinh asinpi atan atan2 atan2pi atanh "
      "atanpi barrier bitselect cbrt ceil clamp clz copysign cos cosh cospi cross ctz degrees "
      "distance dot dot_acc_sat erf erfc exp exp10 exp2 expm1 fabs fast_distance fast_length "
      "fast_normalize fdim floor fma fmax fmin fmod fract frexp hadd hypot ilogb isequal isfinite "
      "isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal isnotequal "
      "isordered isunordered ldexp length lgamma lgamma_r log log10 log1p log2 logb mad mad24 "
      "mad_hi mad_sat max maxmag mem_fence min minmag mix modf mul24 mul_hi nan nextafter "
      "normalize "
      "popcount pow pown powr prefetch printf radians read_mem_fence remainder remquo rhadd rint "
      "rootn rotate round rsqrt select shuffle shuffle2 sign signbit sin sincos sinh sinpi "
      "smoothstep sqrt step sub_sat tan tanh tanpi tgamma trunc upsample wait_group_events "
      "write_mem_fence bit_reverse get_fence get_work_dim get_num_groups get_group_id "
      "get_num_sub_groups get_max_sub_group_size get_default_queue to_global to_local to_private "
      "read_pipe write_pipe kernel_exec half_cos half_divide half_exp half_exp2 half_exp10 "
      "half_log "
      "half_log2 half_log10 half_powr half_recip half_rsqrt half_sin half_sqrt half_tan main "
      "memcpy "
      "memmove memset");
  static const Words kPrefixes = split(
      "amd_ arm_ async_work_group_ atom_ atomic_ bitfield_ enqueue_ get_enqueued_ get_global_ "
      "get_image_ get_kernel_ get_local_ get_pipe_ get_sub_group_ intel_ native_ ndrange_ "
      "read_image sub_group_ vload vstore work_group_ write_image");
  return kWords.contains(name) || is_conversion(name) || has_prefix(name, kPrefixes);
}

} // namespace cuport::emit
