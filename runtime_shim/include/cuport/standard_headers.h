// The standard headers that come with libcu++, and so with the headers that NVIDIA builds on it.
// Programs use them without including them.
#pragma once

#include <cassert>
#include <cctype>
#include <cerrno>
#include <cfloat>
#include <chrono>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <iterator>
#include <limits>
#include <pthread.h>
#include <stdexcept>
#include <stdint.h>
#include <string>
#include <unistd.h>
