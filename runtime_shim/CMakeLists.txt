find_package(Boost REQUIRED)
find_package(Threads REQUIRED)
find_path(CUPORT_OPENCL_HEADERS CL/cl.h REQUIRED)

# Entry points that take a stream are compiled once for each meaning of a null one.
set(stream_entry_points
    api/captures.cpp api/launches.cpp api/stream_order.cpp api/transfers.cpp api/array_copies.cpp
    api/driver/stream_order.cpp)

# The layers, from the bottom up. Each may include only those before it.
set(layers base opencl device queue memory textures kernels commands streams interop api api/driver)
list(TRANSFORM layers APPEND /*.cpp)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${layers})
add_library(cuport_runtime OBJECT ${sources})
add_library(cuport_runtime_per_thread OBJECT ${stream_entry_points})
target_compile_definitions(cuport_runtime_per_thread PRIVATE CUDA_API_PER_THREAD_DEFAULT_STREAM)
foreach(objects cuport_runtime cuport_runtime_per_thread)
  target_include_directories(${objects} PRIVATE include ${CUPORT_OPENCL_HEADERS})
  target_link_libraries(${objects} PRIVATE Boost::headers)
endforeach()

# The whole runtime, its libraries included, as the project's own programs link it. It loads OpenCL
# at run time. The toolkit's archives are made from it.
set(lib ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
set(work ${CMAKE_CURRENT_BINARY_DIR})
set(forward ${PROJECT_SOURCE_DIR}/packaging/forward_entry_points)
add_library(cudart_static STATIC
  $<TARGET_OBJECTS:cuport_runtime> $<TARGET_OBJECTS:cuport_runtime_per_thread>
  $<TARGET_OBJECTS:cuport_module_objects> $<TARGET_OBJECTS:cuport_support_objects>)
target_include_directories(cudart_static INTERFACE include ${CUPORT_OPENCL_HEADERS})
target_link_libraries(cudart_static PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
add_library(cublas_static ALIAS cudart_static)
set_property(SOURCE api/one_runtime.cpp PROPERTY OBJECT_DEPENDS ${forward})
add_custom_command(TARGET cudart_static POST_BUILD VERBATIM
  BYPRODUCTS ${lib}/libcudart_static.a ${lib}/libcublas_static.a cudart_jumps.o cublas_jumps.o
  COMMAND ${forward} $<TARGET_FILE:cudart_static> ${lib} ${work} ${CMAKE_C_COMPILER} ${CMAKE_NM}
          ${CMAKE_OBJCOPY} ${CMAKE_AR})

# A program must never take these for NVIDIA's, so they have other names.
add_library(cudart SHARED ${work}/cudart_jumps.o)
target_include_directories(cudart INTERFACE include)
target_link_libraries(cudart PRIVATE ${lib}/libcudart_static.a Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(cudart cudart_static)
add_library(cublas SHARED ${work}/cublas_jumps.o)
target_link_libraries(cublas PUBLIC cudart)
foreach(library cudart cublas)
  set_target_properties(${library} PROPERTIES
    OUTPUT_NAME cuport_${library} SOVERSION 0 LINKER_LANGUAGE CXX)
endforeach()

# The names that linkers look for lead to the archives, so a program needs no path to start. As
# with a shared library, -lcudart may stand before the objects that call it.
file(REMOVE ${lib}/libcudart.so)
file(WRITE ${lib}/libcudart.so "EXTERN(cudaMalloc)\nGROUP(libcudart_static.a -lstdc++ -lm)\n")
file(WRITE ${lib}/libcublas.so "GROUP(libcublas_static.a libcudart_static.a -lstdc++ -lm)\n")
# cuBLASLt is a part of cuBLAS here.
file(CREATE_LINK libcublas.so ${lib}/libcublasLt.so SYMBOLIC)
file(CREATE_LINK libcublas_static.a ${lib}/libcublasLt.a SYMBOLIC)
file(CREATE_LINK libcublas_static.a ${lib}/libcublasLt_static.a SYMBOLIC)

# Build files name these two. What cuport has of them is in the runtime, so -lcuda leads there.
file(WRITE ${lib}/libcudadevrt.a "!<arch>\n")
file(CREATE_LINK libcudart_static.a ${lib}/libcuda.a SYMBOLIC)
