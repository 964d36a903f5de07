// CUDA's rules for the last error.
#pragma once

#include <string>

#include "../engine/report.h"
#include "cuda_runtime.h"
#include "tracing.h"

namespace warpbench::cpu {

// What a kernel's fault left behind. Every later call fails with it.
cudaError_t stickyError();
void setStickyError(cudaError_t error);

// Makes a failure the calling thread's last error.
cudaError_t noted(cudaError_t error);

// A launch returns nothing, so the user is told unless the program asks.
cudaError_t noteFailedLaunch(cudaError_t error, Site site, const std::string &reason);

// Ends the program, naming the line that called the API.
[[noreturn]] void refuse(const std::string &feature);

// Runs the body of an API function.
template <typename Body>
cudaError_t apiCall(Body body) {
  return noted(stickyError() ? stickyError() : body());
}

// For the many functions that only give one value.
template <typename Value>
cudaError_t give(Value *result, std::common_type_t<Value> value) {
  if (!result) return noted(cudaErrorInvalidValue);
  *result = value;
  return cudaSuccess;
}

int currentDevice();
bool isDevice(int device);

}  // namespace warpbench::cpu
