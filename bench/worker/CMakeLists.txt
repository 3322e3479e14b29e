# The workers of `cuport bench`. Each links the same host code with kernels from its own compiler.
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Threads REQUIRED)

set(kernels_folder ${PROJECT_SOURCE_DIR}/kernels_cuda)
set(workloads_folder ${PROJECT_SOURCE_DIR}/bench/workloads/builtin)
file(GLOB workload_sources CONFIGURE_DEPENDS ${workloads_folder}/*.cpp)
file(GLOB kernel_sources CONFIGURE_DEPENDS ${kernels_folder}/*.cu)
list(FILTER kernel_sources EXCLUDE REGEX "/ladder\\.cu$") # A program of its own.

# Baselines are optimised in every kind of build, or the speed-ups over them would be false.
set(host_flags -O3 -ffp-contract=fast)
list(JOIN host_flags " " host_flags_text)
string(APPEND host_flags_text ", with AVX2 where the processor has it")

add_library(cuport_bench_message STATIC message.cpp)
target_link_libraries(cuport_bench_message PUBLIC cuport_bench_results cuport_support)

add_library(cuport_bench_eigen STATIC ../workloads/eigen.cpp)
target_link_libraries(cuport_bench_eigen PRIVATE Eigen3::Eigen)
target_compile_options(cuport_bench_eigen PRIVATE -O2 -mavx2 -mfma -DNDEBUG
                       $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

add_library(cuport_bench_server STATIC
  server.cpp ../workloads/host.cpp ../workloads/host_engine.cpp ../workloads/openblas.cpp
  ../workloads/plan.cpp ../workloads/problem.cpp ../workloads/product.cpp ../workloads/values.cpp
  ../workloads/workload.cpp)
set_target_properties(cuport_bench_server PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(cuport_bench_server PRIVATE -O2)
# Eigen goes last, so that the linker takes no inline function from its AVX2 code.
target_link_libraries(cuport_bench_server PUBLIC
  cuport_bench_message cuport_machine cuport_matrix_market cuport_bench_eigen Threads::Threads)

add_library(cuport_bench_main OBJECT main.cpp)
add_library(cuport_bench_workloads OBJECT ${workload_sources})
set_target_properties(cuport_bench_workloads PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(cuport_bench_workloads PRIVATE ${host_flags})

# Compiles each of SOURCES with COMMAND and FLAGS, and adds a file that records how. The outputs go
# into the variable `objects`.
function(compile_kernels objects)
  cmake_parse_arguments(PARSE_ARGV 1 the "" "COMMAND;COMPILER" "SOURCES;FLAGS;DEPENDS")
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${objects})
  file(MAKE_DIRECTORY ${folder})
  file(GLOB inputs CONFIGURE_DEPENDS ${kernels_folder}/* ${workloads_folder}/*)
  set(outputs ${folder}/build.cpp)
  foreach(source IN LISTS the_SOURCES)
    get_filename_component(name ${source} NAME)
    set(object ${folder}/${name}.o)
    add_custom_command(OUTPUT ${object}
      COMMAND ${the_COMMAND} ${the_FLAGS} -c ${source} -o ${object} -MD -MF ${object}.d
      DEPENDS ${source} ${the_DEPENDS} DEPFILE ${object}.d VERBATIM
      COMMENT "Building ${name} with ${the_COMPILER}")
    list(APPEND outputs ${object})
  endforeach()
  list(JOIN the_FLAGS " " flags)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_build.cmake)
  add_custom_command(OUTPUT ${folder}/build.cpp
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${folder}/build.cpp
            -DKERNELS=${kernels_folder} -DWORKLOADS=${workloads_folder}
            "-DCOMPILER=${the_COMPILER}" "-DFLAGS=${flags}" "-DHOST_FLAGS=${host_flags_text}"
            "-DHOST_COMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" -P ${script}
    DEPENDS ${inputs} ${script} VERBATIM)
  set(${objects} ${outputs} PARENT_SCOPE)
endfunction()

function(add_worker name)
  add_executable(${name} ${ARGN} $<TARGET_OBJECTS:cuport_bench_main>
                 $<TARGET_OBJECTS:cuport_bench_workloads>)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/cuport)
  # Intel's driver brings a newer libstdc++, and does not load once the system's is in the process.
  target_link_options(${name} PRIVATE -static-libstdc++)
  add_dependencies(bench-workers ${name})
endfunction()
add_custom_target(bench-workers)

set(kernel_flags -std=c++17 -O2)
file(GLOB support_code CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/translator/builtins/*.cl)
compile_kernels(opencl_kernels SOURCES ${kernel_sources} FLAGS ${kernel_flags}
  COMMAND cuport-cc COMPILER "cuport-cc ${PROJECT_VERSION}" DEPENDS cuport-cc ${support_code})
add_library(cuport_bench_opencl STATIC device_engine.cpp opencl_side.cpp ${opencl_kernels})
target_link_libraries(cuport_bench_opencl PUBLIC cuport_blas_tools cuport_bench_server cusparse_static)
target_link_options(cuport_bench_opencl INTERFACE LINKER:--wrap=cudaLaunchKernel)
add_worker(bench-opencl)
target_link_libraries(bench-opencl PRIVATE
  $<LINK_LIBRARY:WHOLE_ARCHIVE,cuport_bench_opencl> cuport_bench_server)

include(cuda.cmake)
