# The parts of a toolkit that nothing compiles: links, linker scripts and empty libraries.
set(toolkit ${PROJECT_BINARY_DIR})
file(MAKE_DIRECTORY ${toolkit}/lib ${toolkit}/share/cuport ${toolkit}/cuda/bin)
include(${CMAKE_CURRENT_LIST_DIR}/headers.cmake)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/translator/builtins ${toolkit}/share/cuport/builtins SYMBOLIC)
file(CREATE_LINK lib ${toolkit}/lib64 SYMBOLIC)
configure_file(${CMAKE_CURRENT_LIST_DIR}/link ${toolkit}/libexec/cuport/link COPYONLY)

# For builds that insist on the name nvcc and on NVIDIA's layout. It is not in bin/, where it would
# hide a real nvcc from everyone who has that folder on the PATH.
file(CREATE_LINK ../../bin/cuport-cc ${toolkit}/cuda/bin/nvcc SYMBOLIC)
file(CREATE_LINK ../include ${toolkit}/cuda/include SYMBOLIC)
file(CREATE_LINK ../lib ${toolkit}/cuda/lib SYMBOLIC)
file(CREATE_LINK ../lib ${toolkit}/cuda/lib64 SYMBOLIC)

# Builds name these libraries, and CMake would take NVIDIA's if it found no others. Programs need
# nothing from the first few. The rest are missing: a program that calls them does not link.
foreach(library IN ITEMS culibos nvToolsExt cuport_absent)
  file(WRITE ${toolkit}/lib/lib${library}.a "!<arch>\n")
endforeach()
foreach(library IN ITEMS cufftw nppc nppial nppicc nppidei nppif nppig nppim
                         nppist nppisu nppitc npps nvjpeg)
  file(CREATE_LINK libcuport_absent.a ${toolkit}/lib/lib${library}.a SYMBOLIC)
  file(CREATE_LINK libcuport_absent.a ${toolkit}/lib/lib${library}_static.a SYMBOLIC)
endforeach()

# Makefiles link with `gcc -lcuda -lcudart`. The first leads to the static runtime, which is C++.
file(WRITE ${toolkit}/lib/libcuda.so "INPUT(libcudart_static.a -lstdc++ -lm)\n")

# An older build folder has a script of this name, which leads to LLVM's OpenMP library.
file(REMOVE ${toolkit}/lib/libgomp.so)

include(${CMAKE_CURRENT_LIST_DIR}/device_check.cmake)
