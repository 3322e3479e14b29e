// The pairs of names here are what nvcc 13.0 and Clang 19 make of the same declarations.
#include "verify/names/names.h"

#include <gmock/gmock.h>

namespace cuport::names {
namespace {

using Symbols = std::vector<std::string>;

// Kernels of different files differ in their lines too.
module::Module module_with(const std::string& file, const Symbols& kernels,
                           const Symbols& variables = {}) {
  module::Module module = {file};
  for (const std::string& symbol : kernels) module.kernels.push_back({symbol, "", "", file});
  for (const std::string& symbol : variables) module.variables.push_back({symbol});
  return module;
}

TEST(Names, MatchKernelsAcrossCompilers) {
  const std::vector<std::pair<std::string, std::string>> pairs = {
      {"plain", "plain"},
      {"_Z2ovPi", "_Z2ovPi"},
      {"_Z2ovPf", "_Z2ovPf"},
      {"_Z4statPf", "_ZL4statPf"},
      {"__nv_static_24__30f4720c_4_n_cu__Z3cntv__ZN2ns2stEPf", "_ZN2nsL2stEPf"},
      {"_ZN35_GLOBAL__N__30f4720c_4_n_cu__Z3cntv4statEPf", "_ZN12_GLOBAL__N_14statEPf"},
      {"_Z2auILi3EEvPi", "_Z2auITnDaLi3EEvPi"},
      {"_Z2auILj3EEvPi", "_Z2auITnDaLj3EEvPi"},
      {"_Z2sfIiLi0EEvPT_",
       "_Z2sfIiTnNSt9enable_ifIXsr3std11is_integralIT_EE5valueEiE4typeELi0EEvPS1_"},
      {"_Z4eachIZ4mainEUliE0_EvT_", "_Z4eachIZ4mainEUliE0_EvT_"},
      {"_Z4eachIZ4mainEUliE1_EvT_", "_Z4eachIZ4mainEUliE1_EvT_"},
      {"_Z4eachIZN33_INTERNAL_30f4720c_4_n_cu__Z3cntv2sfEPiEUliE_EvT_",
       "_Z4eachIZL2sfPiEUliE_EvT_"},
  };
  Symbols clang;
  for (const auto& pair : pairs) clang.push_back(pair.second);
  const std::vector modules = {module_with("n.cu", clang)};
  const Matcher matcher(modules);
  for (std::size_t i = 0; i < pairs.size(); ++i)
    for (const std::string& symbol : {pairs[i].first, pairs[i].second}) {
      const Match match = matcher.kernel({.symbol = symbol});
      EXPECT_EQ(std::pair(match.problem, match.index), std::pair(std::string(), i)) << symbol;
    }
  EXPECT_EQ(matcher.kernel({.symbol = "_Z2ovPd"}).problem,
            "the ported program has no kernel 'ov(double*)'");
  for (const char* junk : {"", "_Z", "_ZZ", "__nv_static_99_x", "_INTERNAL_", "_GLOBAL__N__1_9_"})
    EXPECT_FALSE(matcher.kernel({.symbol = junk}));
}

TEST(Names, OfThrustAndCubAreShortAndIgnoreTheRelease) {
  const auto scan = [](const std::string& release) {
    return "_ZN3cub" + std::to_string(release.size()) + release +
           "6detail4scan16DeviceScanKernelINS2_10policy_hubIijE10Policy1000EPKiLb0EN2my2OpEEEvT0_";
  };
  const std::vector modules = {module_with("n.cu", {"_Z1kv", scan("CUB_300001_SM_900")})};
  const Match match = Matcher(modules).kernel({.symbol = scan("CUB_300001_SM_750_900")});
  EXPECT_EQ(std::pair(match.problem, match.index), std::pair(std::string(), std::size_t{1}));
  EXPECT_EQ(display_name(scan("CUB_300001_SM_900")),
            "cub::DeviceScanKernel<int, unsigned int, Op>");
  EXPECT_EQ(display_name("_ZN3cub6detail8for_each13static_kernelImN6thrust8cuda_cub6__fill7functor"
                         "IfZ4mainEUliE_EEEEvT_"),
            "thrust::fill<unsigned long, float, lambda>");
}

TEST(Names, TellStaticKernelsApartOrSayThatTheyCannot) {
  const std::vector modules = {module_with("src/a.cu", {"_ZL1kv", "_Z1tIiEvv"}),
                               module_with("src/b.cu", {"_ZL1kv", "_Z1tIiEvv", "_Z4onlyv"}),
                               module_with("c.cu", {"_ZL1kv", "_Z1tIiEvv"})};
  const Matcher matcher(modules);
  const auto module_of = [&](const char* symbol, const char* file, const Symbols& neighbours = {}) {
    const Match match = matcher.kernel({{}, symbol, file, neighbours});
    return match ? static_cast<int>(match.module) : -1;
  };
  EXPECT_EQ(module_of("_Z1kv", "b.cu"), 1);
  EXPECT_EQ(module_of("_ZL1kv", "c.cu"), 2);
  EXPECT_EQ(module_of("__nv_static_24__30f4720c_4_c_cu__Z3cntv__Z1kv", ""), 2);
  EXPECT_EQ(module_of("_Z1kv", "", {"_Z1kv", "_Z1tIiEvv", "_Z4onlyv"}), 1);
  EXPECT_EQ(module_of("_Z1kv", "", {"_Z1kv", "_Z1tIiEvv"}), -1);
  EXPECT_EQ(module_of("_Z1tIiEvv", ""), 0);
  EXPECT_THAT(matcher.kernel({.symbol = "_Z1kv"}).problem,
              testing::HasSubstr("'k' could be the one in 'src/a.cu' or in 'src/b.cu'"));
}

TEST(Names, MatchVariables) {
  const std::vector modules = {
      module_with("a.cu", {}, {"_ZL1v", "_ZZ3twoiE1c", "_ZZ3twoiE1c_0", "_ZN2nsL5ns_stE"}),
      module_with("b.cu", {}, {"_ZL1v"}), module_with("c.cu", {})};
  const Matcher matcher(modules);
  const auto place = [&](const char* symbol, const char* file, std::size_t user) {
    const Match match = matcher.variable(symbol, file, user);
    return match ? static_cast<int>(10 * match.module + match.index) : -1;
  };
  EXPECT_EQ(place("v", "", 0), 0);
  EXPECT_EQ(place("v", "", 1), 10);
  EXPECT_EQ(place("v", "b.cu", 0), 10);
  EXPECT_EQ(place("v", "", 2), -1);
  EXPECT_EQ(place("_ZZ3twoiE1c", "", 0), 1);
  EXPECT_EQ(place("_ZZ3twoiE1c_0", "", 0), 2);
  EXPECT_EQ(place("_ZN33_INTERNAL_30f4720c_4_n_cu__Z3cntv2ns5ns_stE", "", 2), 3);
  EXPECT_EQ(place("absent", "", 0), -1);
}

TEST(Names, MatchStaticVariablesThatWereLinked) {
  std::vector modules = {module_with("src/a.cu", {}, {"_ZL1v", "_ZL1v"}),
                         module_with("src/b.cu", {}, {"_ZL1v"})};
  modules[0].variables[0].identity = "A._ZL1v";
  modules[0].variables[1].identity = modules[1].variables[0].identity = "B._ZL1v";
  const Matcher matcher(modules);
  const auto place = [&](const char* symbol, std::size_t user) {
    const Match match = matcher.variable(symbol, "", user);
    return match ? static_cast<int>(10 * match.module + match.index) : -1;
  };
  EXPECT_EQ(place("__nv_static_25__1dc5dd41_4_a_cu_6d6bb0b5_v", 0), 0);
  EXPECT_EQ(place("__nv_static_22__4dbbff51_4_b_cu_calls_v", 0), 1);
  EXPECT_EQ(place("__nv_static_22__4dbbff51_4_b_cu_calls_v", 1), 10);
}

TEST(Names, AreSelectedAsPeopleWriteThem) {
  const std::string symbol = "_ZN2ns12_GLOBAL__N_14blurILi16EPfEEvv";
  EXPECT_EQ(display_name(symbol), "ns::blur<16, float*>");
  for (const char* pattern :
       {"blur", "ns::blur", "blur<16,float*>", "bl*", "ns::*", symbol.c_str()})
    EXPECT_TRUE(selects(pattern, symbol)) << pattern;
  for (const char* pattern : {"blu", "ns", "blur<8, float*>", ""})
    EXPECT_FALSE(selects(pattern, symbol)) << pattern;
  EXPECT_TRUE(selects("cublasSgemm", "cublasSgemm_v2"));
}

} // namespace
} // namespace cuport::names
