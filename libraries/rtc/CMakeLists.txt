# NVRTC needs no device, so it is an archive of its own, with all that it uses.
add_library(nvrtc_static STATIC api.cpp compile.cpp jit_link.cpp $<TARGET_OBJECTS:cuport_module_objects>
  $<TARGET_OBJECTS:cuport_support_objects> $<TARGET_OBJECTS:cuport_support>)
target_include_directories(nvrtc_static PRIVATE ${PROJECT_SOURCE_DIR}/runtime_shim/include)

set(lib ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
set_target_properties(nvrtc_static PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${lib})
file(WRITE ${lib}/libnvrtc.so "GROUP(libnvrtc_static.a -lstdc++ -lm)\n")
file(CREATE_LINK libnvrtc_static.a ${lib}/libnvrtc.a SYMBOLIC)
# CMake's FindCUDAToolkit links this beside the static library.
file(WRITE ${lib}/libnvrtc-builtins_static.a "!<arch>\n")
# nvJitLink is a part of NVRTC here.
file(CREATE_LINK libnvrtc.so ${lib}/libnvJitLink.so SYMBOLIC)
file(CREATE_LINK libnvrtc_static.a ${lib}/libnvJitLink_static.a SYMBOLIC)
