# Runs first when installing. Compilers search some prefixes unasked, and there cuport's headers and
# libraries would hide NVIDIA's. Under those, and under a CUDA Toolkit, cuport goes to lib/cuport,
# and only its two commands appear in bin/.
get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
set(staged "$ENV{DESTDIR}${prefix}")
if(prefix MATCHES "^/(usr(/local)?)?$" OR prefix STREQUAL "$ENV{HOME}/.local" OR
   prefix STREQUAL "$ENV{CONDA_PREFIX}" OR EXISTS "${staged}/bin/nvcc" OR
   (EXISTS "${staged}/lib64" AND NOT IS_SYMLINK "${staged}/lib64"))
  set(CMAKE_INSTALL_PREFIX "${prefix}/lib/cuport")
  file(MAKE_DIRECTORY "${staged}/bin")
  foreach(command IN ITEMS cuport cuport-cc)
    file(CREATE_LINK ../lib/cuport/bin/${command} "${staged}/bin/${command}" SYMBOLIC)
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${prefix}/bin/${command}")
  endforeach()
endif()
