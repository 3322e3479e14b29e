// The C interface to arrays, textures and surfaces: the last part of cuda_runtime_api.h.
#pragma once

#include <cuda_runtime_api.h>
#include <texture_types.h>

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off

// Arrays
cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind);
cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width, size_t height CUPORT_DEFAULT(0), unsigned flags CUPORT_DEFAULT(0));
cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent, unsigned flags CUPORT_DEFAULT(0));
cudaError_t cudaFreeArray(cudaArray_t array);
cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags, cudaArray_t array);
cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array);

// Copies. Columns and widths are in bytes.
cudaError_t CUPORT_IN_STREAM(cudaMemcpy2DToArray, (cudaArray_t to, size_t column, size_t row, const void* from, size_t pitch, size_t width, size_t height, cudaMemcpyKind kind));
cudaError_t CUPORT_IN_STREAM(cudaMemcpy2DToArrayAsync, (cudaArray_t to, size_t column, size_t row, const void* from, size_t pitch, size_t width, size_t height, cudaMemcpyKind kind, CUPORT_STREAM));
cudaError_t CUPORT_IN_STREAM(cudaMemcpy2DFromArray, (void* to, size_t pitch, cudaArray_const_t from, size_t column, size_t row, size_t width, size_t height, cudaMemcpyKind kind));
cudaError_t CUPORT_IN_STREAM(cudaMemcpy2DFromArrayAsync, (void* to, size_t pitch, cudaArray_const_t from, size_t column, size_t row, size_t width, size_t height, cudaMemcpyKind kind, CUPORT_STREAM));
cudaError_t CUPORT_IN_STREAM(cudaMemcpy2DArrayToArray, (cudaArray_t to, size_t to_column, size_t to_row, cudaArray_const_t from, size_t from_column, size_t from_row, size_t width, size_t height, cudaMemcpyKind kind CUPORT_DEFAULT(cudaMemcpyDeviceToDevice)));
cudaError_t CUPORT_IN_STREAM(cudaMemcpyToArray, (cudaArray_t to, size_t column, size_t row, const void* from, size_t size, cudaMemcpyKind kind));
cudaError_t CUPORT_IN_STREAM(cudaMemcpyToArrayAsync, (cudaArray_t to, size_t column, size_t row, const void* from, size_t size, cudaMemcpyKind kind, CUPORT_STREAM));
cudaError_t CUPORT_IN_STREAM(cudaMemcpyFromArray, (void* to, cudaArray_const_t from, size_t column, size_t row, size_t size, cudaMemcpyKind kind));
cudaError_t CUPORT_IN_STREAM(cudaMemcpyFromArrayAsync, (void* to, cudaArray_const_t from, size_t column, size_t row, size_t size, cudaMemcpyKind kind, CUPORT_STREAM));
cudaError_t CUPORT_IN_STREAM(cudaMemcpyArrayToArray, (cudaArray_t to, size_t to_column, size_t to_row, cudaArray_const_t from, size_t from_column, size_t from_row, size_t size, cudaMemcpyKind kind CUPORT_DEFAULT(cudaMemcpyDeviceToDevice)));

// Objects
cudaError_t CUPORT_OWN_LAYOUT(cudaCreateTextureObject, (cudaTextureObject_t* texture, const cudaResourceDesc* resource, const cudaTextureDesc* settings, const cudaResourceViewDesc* view));
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture);
cudaError_t CUPORT_OWN_LAYOUT(cudaGetTextureObjectResourceDesc, (cudaResourceDesc* resource, cudaTextureObject_t texture));
cudaError_t CUPORT_OWN_LAYOUT(cudaGetTextureObjectTextureDesc, (cudaTextureDesc* settings, cudaTextureObject_t texture));
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource);
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface);
cudaError_t CUPORT_OWN_LAYOUT(cudaGetSurfaceObjectResourceDesc, (cudaResourceDesc* resource, cudaSurfaceObject_t surface));

// References, which CUDA 12 dropped
cudaError_t cudaBindTexture(size_t* offset, const textureReference* texture, const void* pointer, const cudaChannelFormatDesc* format, size_t size CUPORT_DEFAULT(UINT_MAX));
cudaError_t cudaBindTexture2D(size_t* offset, const textureReference* texture, const void* pointer, const cudaChannelFormatDesc* format, size_t width, size_t height, size_t pitch);
cudaError_t cudaBindTextureToArray(const textureReference* texture, cudaArray_const_t array, const cudaChannelFormatDesc* format);
cudaError_t cudaUnbindTexture(const textureReference* texture);
cudaError_t cudaGetTextureAlignmentOffset(size_t* offset, const textureReference* texture);
cudaError_t cudaBindSurfaceToArray(const surfaceReference* surface, cudaArray_const_t array, const cudaChannelFormatDesc* format);

// clang-format on

#ifdef __cplusplus
}
#endif
