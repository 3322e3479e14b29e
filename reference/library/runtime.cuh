// The runtime's calls that kernels may make. See library.cuh.
//
// The heap and the list of launches are memory that the runtime reads too, so their code is that of
// the headers.
#pragma once

#define CUPORT_CALL extern "C" __host__ CUPORT_BODY cudaError_t

CUPORT_CALL cudaMalloc(void** pointer, size_t bytes) {
  return __cuport_device_malloc(pointer, bytes);
}
CUPORT_CALL cudaFree(void* pointer) { return __cuport_device_free(pointer); }

CUPORT_CALL cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return __cuport_device_copy(to, from, bytes, kind, stream);
}
CUPORT_CALL cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return __cuport_device_copy_rows(to, to_pitch, from, from_pitch, width, height, kind, stream);
}
CUPORT_CALL cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return __cuport_device_fill(to, value, bytes, stream);
}
CUPORT_CALL cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return __cuport_device_fill_rows(to, pitch, value, width, height, stream);
}

// Children run one at a time, in the order of their launches, so streams and events have no work.
CUPORT_CALL cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  *stream = nullptr;
  return cudaSuccess;
}
CUPORT_CALL cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) {
  *event = nullptr;
  return cudaSuccess;
}
CUPORT_CALL cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
CUPORT_CALL cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned) { return cudaSuccess; }
CUPORT_CALL cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
CUPORT_CALL cudaEventRecord(cudaEvent_t, cudaStream_t) { return cudaSuccess; }
CUPORT_CALL cudaEventRecordWithFlags(cudaEvent_t, cudaStream_t, unsigned) { return cudaSuccess; }
CUPORT_CALL cudaGetLastError() { return cudaSuccess; }
CUPORT_CALL cudaPeekAtLastError() { return cudaSuccess; }
extern "C" __host__ CUPORT_BODY const char* cudaGetErrorName(cudaError_t error) {
  return __cuport_device_error_name(error);
}
extern "C" __host__ CUPORT_BODY const char* cudaGetErrorString(cudaError_t error) {
  return __cuport_device_error_string(error);
}

#undef CUPORT_CALL
