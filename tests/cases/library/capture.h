// Collects what a piece of code writes to standard output or standard error.
#pragma once

#include "../check.h"
#include <string>
#include <unistd.h>

template <class Body> std::string captured(FILE* stream, Body body) {
  FILE* file = tmpfile();
  CHECK(file);
  fflush(stream);
  const int saved = dup(fileno(stream));
  dup2(fileno(file), fileno(stream));
  body();
  fflush(stream);
  dup2(saved, fileno(stream));
  close(saved);
  rewind(file);
  std::string text;
  for (int c = fgetc(file); c != EOF; c = fgetc(file)) text += char(c);
  fclose(file);
  return text;
}
