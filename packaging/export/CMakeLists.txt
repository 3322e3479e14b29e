# share/cuport/export: the sources of the runtime and its libraries, which `cuport export` hands to
# the user.
find_package(Eigen3 REQUIRED NO_MODULE)
set(destination ${toolkit}/share/cuport/export)
set(archives cudart_static cufft_static curand_static cusolver_static cusparse_static nvidia-ml_static)

# Adds GROUP=SOURCE to `grouped` for each source of the target. A library's group is its folder.
function(list_sources target group)
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  if(target MATCHES "per_thread|sparse_solvers")
    set(group ${CMAKE_MATCH_0})
  elseif(folder MATCHES "/libraries/([a-z]+)$")
    set(group ${CMAKE_MATCH_1})
  endif()
  foreach(source IN LISTS sources)
    if(source MATCHES "^\\$<TARGET_OBJECTS:(.*)>$")
      list_sources(${CMAKE_MATCH_1} ${group})
    else()
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder} NORMALIZE)
      list(APPEND grouped ${group}=${source})
    endif()
  endforeach()
  set(grouped ${grouped} PARENT_SCOPE)
endfunction()
foreach(archive IN LISTS archives)
  list_sources(${archive} core)
endforeach()

# An archive is built again whenever one of its sources or headers changes.
add_custom_command(OUTPUT ${destination}/sources.cmake VERBATIM
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/gather_runtime ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}
          ${destination} ${CUPORT_VKFFT_HEADERS} ${EIGEN3_INCLUDE_DIR} ${grouped}
  DEPENDS ${archives} gather_runtime runtime.cmake embed_kernels.cpp)
add_custom_target(cuport_export_runtime ALL DEPENDS ${destination}/sources.cmake)

# Only an exported project runs it. This has it checked like all other code.
add_library(cuport_embed_kernels OBJECT embed_kernels.cpp)
