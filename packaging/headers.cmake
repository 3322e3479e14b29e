# The toolkit's include/ folder: links to cuport's headers and to CCCL's, side by side as in CUDA 12,
# so that one search path finds them all.
set(CUPORT_CCCL ${PROJECT_SOURCE_DIR}/.cache/cccl CACHE PATH
    "The folder whose include/ holds Thrust, CUB and libcu++")
file(GLOB own_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime_shim/include/*)
file(GLOB cccl_headers CONFIGURE_DEPENDS ${CUPORT_CCCL}/include/*)
if(NOT cccl_headers)
  message(WARNING "The toolkit will lack Thrust, CUB and libcu++. Run scripts/install-cccl.")
endif()

# This removes links, and never what they lead to.
file(REMOVE_RECURSE ${toolkit}/include)
file(MAKE_DIRECTORY ${toolkit}/include)
foreach(path IN LISTS own_headers cccl_headers)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ${path} ${toolkit}/include/${name} SYMBOLIC)
endforeach()

# CUDA 13 has moved CCCL's headers to this folder, which builds then name.
file(MAKE_DIRECTORY ${toolkit}/include/cccl)
foreach(path IN LISTS cccl_headers)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ../${name} ${toolkit}/include/cccl/${name} SYMBOLIC)
endforeach()
