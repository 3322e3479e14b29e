// Has no runtime itself. It closes the plug-in that came first while the other goes on.
#include "open.h"

int main() {
  void *first = open_plugin("./one.so"), *second = open_plugin("./ten.so");
  float* values = function<float*()>(first, "allocate")();
  function<int(float*, void*)>(first, "add_amount")(values, nullptr);
  dlclose(first);
  function<int(float*, void*)>(second, "add_amount")(values, nullptr);
  printf("sum %d\n", function<int(float*)>(second, "first_of")(values));
  dlclose(second);
}
