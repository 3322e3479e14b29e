#include "runtime_shim/api/entry.h"

#include <algorithm>
#include <utility>

using namespace cuport::api;

namespace {

struct ErrorText {
  int code;
  const char *name, *description;
};

#define ROW(code, description) {code, #code, description}
constexpr ErrorText kErrors[] = {
    ROW(cudaSuccess, "no error"),
    ROW(cudaErrorInvalidValue, "invalid argument"),
    ROW(cudaErrorMemoryAllocation, "out of memory"),
    ROW(cudaErrorInitializationError, "initialization error"),
    ROW(cudaErrorCudartUnloading, "the runtime is shutting down"),
    ROW(cudaErrorProfilerDisabled, "profiler disabled"),
    ROW(cudaErrorProfilerNotInitialized, "the profiler is not set up"),
    ROW(cudaErrorProfilerAlreadyStarted, "the profiler is running already"),
    ROW(cudaErrorProfilerAlreadyStopped, "the profiler is not running"),
    ROW(cudaErrorInvalidConfiguration, "invalid configuration argument"),
    ROW(cudaErrorInvalidPitchValue, "invalid pitch argument"),
    ROW(cudaErrorInvalidSymbol, "invalid device symbol"),
    ROW(cudaErrorInvalidHostPointer, "invalid host pointer"),
    ROW(cudaErrorInvalidDevicePointer, "invalid device pointer"),
    ROW(cudaErrorInvalidTexture, "invalid texture reference"),
    ROW(cudaErrorInvalidTextureBinding, "invalid texture binding"),
    ROW(cudaErrorInvalidChannelDescriptor, "invalid channel descriptor"),
    ROW(cudaErrorInvalidMemcpyDirection, "invalid direction of a copy"),
    ROW(cudaErrorAddressOfConstant, "the address of a constant was taken"),
    ROW(cudaErrorTextureFetchFailed, "texture fetch failed"),
    ROW(cudaErrorTextureNotBound, "texture not bound"),
    ROW(cudaErrorSynchronizationError, "synchronization error"),
    ROW(cudaErrorInvalidFilterSetting, "this format cannot be filtered linearly"),
    ROW(cudaErrorInvalidNormSetting, "this format cannot be read as a normalized float"),
    ROW(cudaErrorMixedDeviceExecution, "mixed device execution"),
    ROW(cudaErrorNotYetImplemented, "not yet implemented"),
    ROW(cudaErrorMemoryValueTooLarge, "memory value too large"),
    ROW(cudaErrorStubLibrary, "stub library"),
    ROW(cudaErrorInsufficientDriver, "the driver is too old"),
    ROW(cudaErrorInvalidSurface, "invalid surface"),
    ROW(cudaErrorDuplicateVariableName, "duplicate variable name"),
    ROW(cudaErrorDuplicateTextureName, "duplicate texture name"),
    ROW(cudaErrorDuplicateSurfaceName, "duplicate surface name"),
    ROW(cudaErrorDevicesUnavailable, "the device is busy or unavailable"),
    ROW(cudaErrorIncompatibleDriverContext, "incompatible driver context"),
    ROW(cudaErrorMissingConfiguration, "missing configuration"),
    ROW(cudaErrorPriorLaunchFailure, "prior launch failure"),
    ROW(cudaErrorLaunchMaxDepthExceeded, "launches nest too deeply"),
    ROW(cudaErrorLaunchFileScopedTex, "a nested launch uses a texture reference"),
    ROW(cudaErrorLaunchFileScopedSurf, "a nested launch uses a surface reference"),
    ROW(cudaErrorSyncDepthExceeded, "synchronisation nests too deeply"),
    ROW(cudaErrorLaunchPendingCountExceeded, "too many launches are pending"),
    ROW(cudaErrorInvalidDeviceFunction, "invalid device function"),
    ROW(cudaErrorNoDevice, "no device was found"),
    ROW(cudaErrorInvalidDevice, "invalid device ordinal"),
    ROW(cudaErrorStartupFailure, "startup failure"),
    ROW(cudaErrorInvalidKernelImage, "invalid kernel image"),
    ROW(cudaErrorDeviceUninitialized, "device uninitialized"),
    ROW(cudaErrorMapBufferObjectFailed, "map buffer object failed"),
    ROW(cudaErrorUnmapBufferObjectFailed, "unmap buffer object failed"),
    ROW(cudaErrorAlreadyMapped, "already mapped"),
    ROW(cudaErrorNoKernelImageForDevice,
        "the kernel could not be translated or built for this device"),
    ROW(cudaErrorECCUncorrectable, "uncorrectable memory error"),
    ROW(cudaErrorUnsupportedLimit, "unsupported limit"),
    ROW(cudaErrorDeviceAlreadyInUse, "device already in use"),
    ROW(cudaErrorPeerAccessUnsupported, "peer access unsupported"),
    ROW(cudaErrorInvalidPtx, "invalid PTX"),
    ROW(cudaErrorFileNotFound, "file not found"),
    ROW(cudaErrorSharedObjectSymbolNotFound, "shared object symbol not found"),
    ROW(cudaErrorSharedObjectInitFailed, "shared object init failed"),
    ROW(cudaErrorOperatingSystem, "a call to the operating system failed"),
    ROW(cudaErrorInvalidResourceHandle, "invalid resource handle"),
    ROW(cudaErrorIllegalState, "illegal state"),
    ROW(cudaErrorSymbolNotFound, "symbol not found"),
    ROW(cudaErrorNotReady, "device not ready"),
    ROW(cudaErrorIllegalAddress, "illegal memory access"),
    ROW(cudaErrorLaunchOutOfResources, "the launch needs too many resources"),
    ROW(cudaErrorLaunchTimeout, "launch timeout"),
    ROW(cudaErrorPeerAccessAlreadyEnabled, "peer access already enabled"),
    ROW(cudaErrorPeerAccessNotEnabled, "peer access not enabled"),
    ROW(cudaErrorSetOnActiveProcess, "the device is in use already"),
    ROW(cudaErrorContextIsDestroyed, "context is destroyed"),
    ROW(cudaErrorAssert, "device-side assert triggered"),
    ROW(cudaErrorTooManyPeers, "too many peers"),
    ROW(cudaErrorHostMemoryAlreadyRegistered, "host memory already registered"),
    ROW(cudaErrorHostMemoryNotRegistered, "host memory not registered"),
    ROW(cudaErrorHardwareStackError, "hardware stack error"),
    ROW(cudaErrorIllegalInstruction, "illegal instruction"),
    ROW(cudaErrorMisalignedAddress, "misaligned address"),
    ROW(cudaErrorInvalidAddressSpace, "invalid address space"),
    ROW(cudaErrorInvalidPc, "invalid program counter"),
    ROW(cudaErrorLaunchFailure, "unspecified launch failure"),
    ROW(cudaErrorCooperativeLaunchTooLarge, "cooperative launch too large"),
    ROW(cudaErrorNotPermitted, "operation not permitted"),
    ROW(cudaErrorNotSupported, "operation not supported"),
    ROW(cudaErrorSystemNotReady, "system not ready"),
    ROW(cudaErrorSystemDriverMismatch, "system driver mismatch"),
    ROW(cudaErrorStreamCaptureUnsupported,
        "the call is not permitted while the stream is captured"),
    ROW(cudaErrorStreamCaptureInvalidated, "an earlier error has spoiled the capture"),
    ROW(cudaErrorStreamCaptureMerge, "the call would join two captures"),
    ROW(cudaErrorStreamCaptureUnmatched, "the capture did not begin in this stream"),
    ROW(cudaErrorStreamCaptureUnjoined, "a stream of the capture was not joined to the first"),
    ROW(cudaErrorStreamCaptureIsolation,
        "a captured stream would wait for work outside its capture"),
    ROW(cudaErrorStreamCaptureImplicit, "the legacy stream would wait for a captured stream"),
    ROW(cudaErrorCapturedEvent, "the event was last recorded in a capture"),
    ROW(cudaErrorStreamCaptureWrongThread, "the capture began in another thread"),
    ROW(cudaErrorTimeout, "timeout"),
    ROW(cudaErrorGraphExecUpdateFailure, "the graph differs too much to be updated"),
    ROW(cudaErrorUnknown, "unknown error"),
    ROW(cudaErrorApiFailureBase, "failure in the driver"),
};
#undef ROW

ErrorText text_of(int code) {
  const ErrorText* found = std::ranges::find(kErrors, code, &ErrorText::code);
  constexpr const char* kUnknown = "unrecognized error code";
  return found != std::end(kErrors) ? *found : ErrorText{code, kUnknown, kUnknown};
}

} // namespace

cudaError_t cudaGetLastError() { return std::exchange(last_error(), cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error(); }
const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return text_of(error).description; }
