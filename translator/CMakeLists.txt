add_subdirectory(frontend)

# One translation unit, so that Clang's headers are read once.
add_library(cuport_lowering STATIC
  frontend/lower/function/assembly.cpp
  frontend/lower/function/bit_fields.cpp
  frontend/lower/function/builtins.cpp
  frontend/lower/function/calls.cpp
  frontend/lower/function/casts.cpp
  frontend/lower/function/declarations.cpp
  frontend/lower/function_pointers.cpp
  frontend/lower/function/functions.cpp
  frontend/lower/globals.cpp
  frontend/lower/function/lifetimes.cpp
  frontend/lower/lower.cpp
  frontend/lower/names.cpp
  frontend/lower/nvcc_layout.cpp
  frontend/lower/function/objects.cpp
  frontend/lower/function/places.cpp
  frontend/lower/source_text.cpp
  frontend/lower/function/statements.cpp
  frontend/lower/symbols.cpp
  frontend/lower/types.cpp
  frontend/lower/unit_context.cpp
  frontend/lower/function/values.cpp)
set_target_properties(cuport_lowering PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(cuport_lowering PRIVATE cuport_clang_session cuport_ir)

add_library(cuport_ir STATIC
  ir/build.cpp
  ir/builtin.cpp
  ir/compare.cpp
  ir/constants.cpp
  ir/dispatch.cpp
  ir/effects.cpp
  ir/intrinsic.cpp
  ir/node.cpp
  ir/place.cpp
  ir/type.cpp
  ir/walk.cpp)
add_library(cuport_translator STATIC
  emit/expressions.cpp
  emit/namer.cpp
  emit/print.cpp
  emit/reserved.cpp
  emit/statements.cpp
  emit/support.cpp
  emit/text.cpp
  emit/types.cpp
  link/linker.cpp
  link/records.cpp
  link/resolve.cpp
  passes/numerics/doubles.cpp
  passes/drop_casts.cpp
  passes/flatten.cpp
  passes/hand_down.cpp
  passes/images.cpp
  passes/inline_wrappers.cpp
  passes/memory/describe.cpp
  passes/memory/heap.cpp
  passes/memory/trace.cpp
  passes/merge_functions.cpp
  passes/numerics/numerics.cpp
  passes/parameters.cpp
  passes/numerics/ranges.cpp
  passes/spaces/flows.cpp
  passes/spaces/graph.cpp
  passes/spaces/infer.cpp
  passes/spaces/instantiate.cpp
  passes/spaces/tagged.cpp
  passes/split_expressions.cpp
  passes/waits/stall_notes.cpp
  passes/sync/active_flag.cpp
  passes/sync/broadcasts.cpp
  passes/sync/cpu_drivers.cpp
  passes/sync/divergence.cpp
  passes/sync/exits.cpp
  passes/sync/forms.cpp
  passes/sync/guards.cpp
  passes/sync/inline_syncs.cpp
  passes/sync/intrinsics.cpp
  passes/sync/jumps.cpp
  passes/sync/lockstep.cpp
  passes/sync/resumable.cpp
  passes/sync/uniformity.cpp
  passes/waits/waits.cpp
  passes/vector_components.cpp
  pipeline.cpp
  problem.cpp
  translate.cpp
  passes/definite_assignment.cpp
  passes/waits/failed_waits.cpp
  passes/numerics/flush_floats.cpp
  passes/initial_values.cpp
  passes/spaces/publish.cpp
  passes/unset_values.cpp)
add_library(cuport_lanes STATIC
  passes/sync/lanes/accesses.cpp
  passes/sync/lanes/equations.cpp
  passes/sync/lanes/hazards.cpp
  passes/sync/lanes/overlap.cpp
  passes/sync/lanes/polynomial.cpp
  passes/sync/lanes/symbols.cpp
  passes/sync/lanes/variables.cpp)
target_link_libraries(cuport_lanes PUBLIC cuport_ir)
set_target_properties(cuport_ir cuport_lanes cuport_translator PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
# Apart, so that the stored form can be read without Clang.
add_library(cuport_link_object STATIC link/object.cpp)
target_link_libraries(cuport_link_object PUBLIC cuport_ir cuport_module)
target_link_libraries(cuport_translator PUBLIC cuport_link_object cuport_lanes cuport_ir cuport_lowering cuport_module)
