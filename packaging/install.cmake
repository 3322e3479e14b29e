# `cmake --install`, the Debian package and the archive. All have the build folder's shape, and can
# be moved.
if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set(CMAKE_INSTALL_PREFIX /opt/cuport CACHE PATH "Where `cmake --install` puts the toolkit" FORCE)
endif()

install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/choose_root.cmake)
install(TARGETS cuport cuport-cc DESTINATION bin)
install(DIRECTORY runtime_shim/include DESTINATION .)
if(cccl_headers)
  install(DIRECTORY ${CUPORT_CCCL}/include/ DESTINATION include)
  install(DIRECTORY ${toolkit}/include/cccl DESTINATION include)
  install(FILES ${CUPORT_CCCL}/License.txt DESTINATION share/doc/cuport RENAME cccl-licence.txt OPTIONAL)
endif()
install(DIRECTORY translator/builtins DESTINATION share/cuport)
install(DIRECTORY reference/library/ DESTINATION share/cuport/reference)
install(DIRECTORY examples DESTINATION share/cuport)
install(DIRECTORY ${toolkit}/cuda ${toolkit}/lib ${toolkit}/libexec ${toolkit}/share DESTINATION .
        USE_SOURCE_PERMISSIONS REGEX "/share/cuport/(builtins|reference)$" EXCLUDE)
install(FILES ${toolkit}/lib64 DESTINATION .)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/cuport)
install(DIRECTORY docs DESTINATION share/doc/cuport)

include(${CMAKE_CURRENT_LIST_DIR}/archive.cmake)

set(CPACK_GENERATOR DEB)
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_PACKAGE_CONTACT "The cuport maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "run unmodified CUDA programs on any OpenCL device")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "cuport translates CUDA kernels to OpenCL C, stands in for nvcc and for CUDA's\nlibraries, verifies the translations and compares devices.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is started, included or loaded at run time, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "binutils, clang-19, g++, libclblast1, libomp-19-dev, ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, libopenblas0")
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
