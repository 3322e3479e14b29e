# libstdc++'s demangler does not know all that Clang 19 writes. LLVM's is a small static library
# that needs nothing else of LLVM. Its symbols are hidden, since an OpenCL driver has its own.
get_target_property(llvm_headers cuport_clang INTERFACE_INCLUDE_DIRECTORIES)
cmake_path(GET CUPORT_LLVM_LIBRARY PARENT_PATH llvm_libraries)
find_library(CUPORT_DEMANGLE_LIBRARY libLLVMDemangle.a PATHS ${llvm_libraries} NO_DEFAULT_PATH REQUIRED)

add_library(cuport_names STATIC arguments.cpp matcher.cpp normal_name.cpp)
target_include_directories(cuport_names SYSTEM PRIVATE ${llvm_headers})
target_link_libraries(cuport_names PRIVATE cuport_module ${CUPORT_DEMANGLE_LIBRARY})
target_link_options(cuport_names INTERFACE LINKER:--exclude-libs,libLLVMDemangle.a)
