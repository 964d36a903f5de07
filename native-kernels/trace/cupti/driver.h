// The few functions of the driver that the tracer calls. The driver is what loaded it, so none is linked.
#pragma once

#include <cupti.h>
#include <dlfcn.h>

namespace warpbench::trace {

template <typename Function, typename... Arguments>
CUresult callDriver(const char *name, Arguments... arguments) {
  static void *const driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  Function *const function = driver ? reinterpret_cast<Function *>(dlsym(driver, name)) : nullptr;
  return function ? function(arguments...) : CUDA_ERROR_NOT_FOUND;
}

}  // namespace warpbench::trace

#define WARPBENCH_DRIVER(name, ...) callDriver<decltype(name)>(#name, ##__VA_ARGS__)
