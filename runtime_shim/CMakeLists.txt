find_package(Threads REQUIRED)
find_path(CUPORT_OPENCL_HEADERS CL/cl.h REQUIRED)

# Entry points that take a stream are compiled once for each meaning of a null one.
set(stream_entry_points
    api/launches.cpp api/stream_order.cpp api/transfers.cpp texture/copy_api.cpp)

add_library(cuport_runtime OBJECT
  ${stream_entry_points}
  api/devices.cpp api/driver_queries.cpp api/entry.cpp api/errors.cpp api/kernels.cpp
  api/memory.cpp api/registration.cpp api/streams.cpp
  core/arguments.cpp core/binary_cache.cpp core/buffer_address.cpp core/build_pauses.cpp
  core/capabilities.cpp core/commands.cpp core/device.cpp core/device_list.cpp core/error.cpp
  core/edited_kernels.cpp core/event.cpp core/foreign_libraries.cpp
  core/host_task.cpp core/interop.cpp core/kernel_log.cpp core/launch.cpp
  core/loaded_kernel.cpp core/lock.cpp core/memory.cpp core/native_warps.cpp core/opencl.cpp
  core/program.cpp core/properties.cpp core/reference.cpp core/registry.cpp
  core/settings.cpp core/specializer.cpp
  core/storage.cpp core/stream.cpp core/submission.cpp core/synchronize.cpp core/transfer.cpp
  core/timing.cpp core/turns.cpp core/variables.cpp core/variant.cpp
  log/message.cpp
  log/print.cpp
  texture/api.cpp texture/array.cpp texture/copy.cpp texture/device_state.cpp texture/format.cpp
  texture/image.cpp texture/references.cpp texture/texture.cpp)
add_library(cuport_runtime_per_thread OBJECT ${stream_entry_points})
target_compile_definitions(cuport_runtime_per_thread PRIVATE CUDA_API_PER_THREAD_DEFAULT_STREAM)
foreach(objects cuport_runtime cuport_runtime_per_thread)
  target_include_directories(${objects} PRIVATE include ${CUPORT_OPENCL_HEADERS})
endforeach()

# Both libraries hold all that they need, and load OpenCL at run time.
set(runtime_objects $<TARGET_OBJECTS:cuport_runtime> $<TARGET_OBJECTS:cuport_runtime_per_thread>
    $<TARGET_OBJECTS:cuport_module_objects>)
add_library(cudart_static STATIC ${runtime_objects})
add_library(cudart SHARED ${runtime_objects})
foreach(library cudart_static cudart)
  target_include_directories(${library} INTERFACE include ${CUPORT_OPENCL_HEADERS})
  target_link_libraries(${library} PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
endforeach()

# A program must never take this library for NVIDIA's, so only the name that linkers look for is
# the same. It stays loaded, because it leaves handlers to be run at exit.
set_target_properties(cudart PROPERTIES OUTPUT_NAME cuport_cudart SOVERSION 0)
target_link_options(cudart PRIVATE LINKER:-z,nodelete)
add_custom_command(TARGET cudart POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_SONAME_FILE_NAME:cudart>
          ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libcudart.so)
set_target_properties(cudart_static PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

# Build files name these two. What cuport has of them is in the runtime, so -lcuda leads there.
file(WRITE ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libcudadevrt.a "!<arch>\n")
file(CREATE_LINK libcudart_static.a ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libcuda.a SYMBOLIC)

add_subdirectory(blas)
add_subdirectory(random)
