// The legacy interface, from C, through the shared libraries.
#include <cublas.h>

#include <stdio.h>
#include <string.h>

#define CHECK(condition)                                                                           \
  if (!(condition)) return printf("FAIL at line %d: %s\n", __LINE__, #condition), 1

int main(void) {
  const float given[4] = {1, 2, 3, 4}, wanted[4] = {5, 11, 11, 25};
  float found[4];
  float* device = NULL;
  CHECK(cublasInit() == CUBLAS_STATUS_SUCCESS);
  CHECK(cublasAlloc(8, sizeof(float), (void**)&device) == CUBLAS_STATUS_SUCCESS);
  CHECK(cublasSetVector(4, sizeof(float), given, 1, device, 1) == CUBLAS_STATUS_SUCCESS);
  cublasSgemm('t', 'N', 2, 2, 2, 1, device, 2, device, 2, 0, device + 4, 2);
  CHECK(cublasGetError() == CUBLAS_STATUS_SUCCESS);
  CHECK(cublasGetVector(4, sizeof(float), device + 4, 1, found, 1) == CUBLAS_STATUS_SUCCESS);
  CHECK(memcmp(found, wanted, sizeof wanted) == 0);
  CHECK(cublasSdot(4, device, 1, device, 1) == 30);
  CHECK(cublasIsamax(8, device, 1) == 8);

  cublasSgemm('x', 'N', 2, 2, 2, 1, device, 2, device, 2, 0, device + 4, 2);
  CHECK(cublasGetError() == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(cublasGetError() == CUBLAS_STATUS_SUCCESS);
  CHECK(cublasFree(device) == CUBLAS_STATUS_SUCCESS);
  CHECK(cublasShutdown() == CUBLAS_STATUS_SUCCESS);
  return 0;
}
