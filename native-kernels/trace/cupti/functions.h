// What each function of the runtime and the driver is to the trace, going by its name.
#pragma once

#include <cupti.h>

#include <initializer_list>
#include <string>
#include <vector>

namespace warpbench::trace {

struct Function {
  enum Role {
    // Not watched. Some of these return nothing, and some return what is not a status.
    ignored,
    plain,
    // The runtime makes hundreds of these as it starts, so they are recorded only if they fail.
    routine,
    // What it returns is another call's failure.
    reportsEarlierError,
    launches,
    beginsCapture,
    endsCapture,
  };
  std::string name;
  Role role = ignored;
};

// "cudaLaunchKernel" for "__cudaLaunchKernel_ptsz_v13000".
inline std::string plainName(const std::string &listed) {
  const size_t start = listed.rfind("__cudaLaunchKernel", 0) == 0 ? 2 : 0;
  return listed.substr(start, listed.find('_', 2) - start);
}

inline Function::Role roleOf(const std::string &name) {
  const auto startsAs = [&](std::initializer_list<const char *> starts) {
    for (const char *start : starts) {
      if (name.rfind(start, 0) == 0) return true;
    }
    return false;
  };
  if (startsAs({"__", "cudaGetError", "cuGetError", "cudaCreateChannelDesc", "cuGetProcAddress", "cuGetExportTable",
                "cudaGetExportTable", "cudaGetDriverEntryPoint"}))
    return Function::ignored;
  if (startsAs({"cuInit", "cuDriverGet", "cuDeviceGet", "cuDeviceTotalMem", "cuDevicePrimaryCtx", "cuCtxGet",
                "cuCtxSetCurrent", "cuCtxPushCurrent", "cuCtxPopCurrent", "cuModuleGetLoadingMode", "cuLibrary",
                "cuKernelGet"}))
    return Function::routine;
  if (startsAs({"cudaGetLastError", "cudaPeekAtLastError"})) return Function::reportsEarlierError;
  if (startsAs({"cudaLaunchKernel", "cudaLaunchCooperative", "cudaGraphLaunch", "cuLaunchKernel", "cuLaunchCooperative",
                "cuGraphLaunch"}))
    return Function::launches;
  if (startsAs({"cudaStreamBeginCapture", "cuStreamBeginCapture"})) return Function::beginsCapture;
  return startsAs({"cudaStreamEndCapture", "cuStreamEndCapture"}) ? Function::endsCapture : Function::plain;
}

// By callback id.
inline std::vector<Function> functionsOf(CUpti_CallbackDomain domain, size_t count) {
  std::vector<Function> functions(count);
  for (uint32_t id = 1; id < count; id++) {
    const char *listed = nullptr;
    if (cuptiGetCallbackName(domain, id, &listed) != CUPTI_SUCCESS || !listed) continue;
    const std::string name = plainName(listed);
    functions[id] = {name, roleOf(name)};
  }
  return functions;
}

}  // namespace warpbench::trace
