#pragma once

// These work on device memory.
void scale(int* values, int count, int factor);
void offset(int* values, int count, int amount);

extern "C" int sum(const int* values, int count);
