# The programs of `cuport devices --check`, in the order in which they run. They keep their paths, by
# which they find their headers. Those that wait come last, since a hang may leave a card unusable.
set(checked_programs
  bench/microbenchmarks/runtime.cu
  tests/cases/core/atomics.cu
  tests/cases/core/conversions_and_shifts.cu
  tests/cases/core/events.cu
  tests/cases/core/pitched_memory.cu
  tests/cases/core/pointer_tables_and_lists.cu
  tests/cases/platform/block_of_1024.cu
  tests/cases/platform/device_printf.cu
  tests/cases/platform/early_return_barrier.cu
  tests/cases/platform/half_precision.cu
  tests/cases/platform/managed_memory.cu
  tests/cases/platform/texture_objects.cu
  tests/cases/platform/warp_shuffles.cu
  tests/cases/blas/cublas_gemm.cu
  tests/cases/runtime/order_and_memory.cu
  tests/cases/faults/locks_within_block.cu)

set(check_folder ${toolkit}/share/cuport/check)
foreach(file IN LISTS checked_programs ITEMS tests/cases/check.h bench/microbenchmarks/result.h
                                             kernels_cuda/measure.h)
  configure_file(${PROJECT_SOURCE_DIR}/${file} ${check_folder}/${file} COPYONLY)
endforeach()
list(JOIN checked_programs "\n" lines)
file(WRITE ${check_folder}/programs.txt "${lines}\n")
