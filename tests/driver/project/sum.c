int sum(const int* values, int count) {
  int class = 0; /* A name in C, and a keyword in C++. */
  for (int i = 0; i < count; ++i) class += values[i];
  return class;
}
