// The eight rungs of the SGEMM ladder, in order.
#pragma once

#include "1_naive.cuh"
#include "2_tiled.cuh"
#include "3_more_work.cuh"
#include "4_wide.cuh"
#include "5_transposed.cuh"
#include "6_register_blocked.cuh"
#include "7_wide_blocked.cuh"
#include "8_double_buffered.cuh"

struct Rung {
  const char* name;
  void (*launch)(const Product&);
};

constexpr Rung kRungs[] = {
    {"1_naive", launch_naive},
    {"2_tiled", launch_tiled},
    {"3_more_work", launch_more_work},
    {"4_wide", launch_wide},
    {"5_transposed", launch_transposed},
    {"6_register_blocked", launch_register_blocked},
    {"7_wide_blocked", launch_wide_blocked},
    {"8_double_buffered", launch_double_buffered},
};
