// Copies a program's files, laid out as they were, so that ../common leads where it did. Links lead
// to the copies, so nothing that is written through one reaches the user's folders.
#pragma once

#include "bench/suite/copy/survey.h"

namespace cuport::suite {

// /home/a/heat becomes `root`/home/a/heat. In build files, /usr/local/cuda and its kin become
// `toolkit`. Returns false if a file has changed since the survey. Throws std::system_error.
bool copy_files(const FileSet& files, const std::string& root, const std::string& toolkit);

} // namespace cuport::suite
