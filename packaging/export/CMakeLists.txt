# share/cuport/export: the sources of the runtime's archive, which `cuport export` hands to the user.
set(destination ${toolkit}/share/cuport/export)
get_target_property(parts cudart_static SOURCES)
list(TRANSFORM parts REPLACE "^\\$<TARGET_OBJECTS:(.*)>$" "\\1")
foreach(part IN LISTS parts)
  get_target_property(folder ${part} SOURCE_DIR)
  get_target_property(sources ${part} SOURCES)
  set(group core)
  if(folder MATCHES "/libraries/([a-z]+)$")
    set(group ${CMAKE_MATCH_1})
  elseif(part MATCHES "per_thread")
    set(group per_thread)
  endif()
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder} NORMALIZE)
    list(APPEND grouped ${group}=${source})
  endforeach()
endforeach()

# The archive is built again whenever one of its sources or headers changes.
add_custom_command(OUTPUT ${destination}/sources.cmake VERBATIM
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/gather_runtime ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}
          ${destination} ${grouped}
  DEPENDS cudart_static gather_runtime runtime.cmake embed_kernels.cpp)
add_custom_target(cuport_export_runtime ALL DEPENDS ${destination}/sources.cmake)

# Only an exported project runs it. This has it checked like all other code.
add_library(cuport_embed_kernels OBJECT embed_kernels.cpp)
