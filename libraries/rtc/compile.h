// Compiles source text with cuport-cc, as a child process, in a private folder.
#pragma once

#include <nvrtc.h>

#include <map>
#include <string>
#include <vector>

namespace cuport::rtc {

struct Source {
  std::string name, text;
  std::map<std::string, std::string> headers; // By the names that #include gives.
  std::vector<std::string> name_expressions;
};

struct Compiled {
  nvrtcResult result = NVRTC_SUCCESS;
  std::string log, image;
  std::map<std::string, std::string> lowered_names; // By expression.
  std::string object;                               // With -dlto, in place of the image.
};

// `header` is the path of nvrtc.h in the toolkit that the program was built with. If that has gone,
// the compiler is looked for on the PATH.
Compiled compile(const Source& source, const std::vector<std::string>& options,
                 const std::string& header);

// Of object files and static libraries.
Compiled link(const std::vector<std::string>& objects, const std::string& header);

} // namespace cuport::rtc
