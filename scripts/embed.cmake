# Compiles text files in as string constants: call embed for each, then write_embedded.

# Joins files into one constant. The folder is absolute, or beside the caller.
function(embed name folder)
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
  string(APPEND embedded_text "constexpr std::string_view ${name} = R\"embedded(")
  foreach(file IN LISTS ARGN)
    file(READ ${folder}/${file} content)
    string(APPEND embedded_text "${content}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${file})
  endforeach()
  set(embedded_text "${embedded_text})embedded\"sv;\n" PARENT_SCOPE)
endfunction()

# Writes embedded.cpp in the present build folder. The header declares the constants.
function(write_embedded header namespace)
  file(CONFIGURE OUTPUT embedded.cpp @ONLY CONTENT "#include \"@header@\"

using namespace std::string_view_literals;

namespace @namespace@ {
@embedded_text@}
")
endfunction()
