#pragma once

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

inline void* open_plugin(const char* name) {
  if (void* plugin = dlopen(name, RTLD_NOW | RTLD_LOCAL)) return plugin;
  puts(dlerror());
  exit(1);
}

template <class Type> Type* function(void* plugin, const char* name) {
  return reinterpret_cast<Type*>(dlsym(plugin, name));
}
