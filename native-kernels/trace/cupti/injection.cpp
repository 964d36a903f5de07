// The driver loads this library into a program whose CUDA_INJECTION64_PATH names it.
#if !__has_include(<cupti.h>)
#error CUPTI is missing
#else

#include "activities.h"
#include "effects.h"
#include "functions.h"

// Only its list of names is wanted. The toolkit has declared the errors themselves.
namespace listed {
#include "../../cpu-runtime/include/warpbench_cpu/error_codes.h"
}

namespace warpbench::trace {
namespace {

struct Tracer {
  const std::vector<Function> runtime = functionsOf(CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_RUNTIME_TRACE_CBID_SIZE);
  const std::vector<Function> driver = functionsOf(CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_SIZE);
  std::mutex mutex;
  std::set<uint32_t> describedContexts;
};

// The runtime calls the driver, and only the outermost call is recorded.
struct ThreadState {
  int depth, captures;
  uint32_t correlation, describedContext;
  bool isInTracer;
  const void *launchingLine;
  OpenCall call;
};
thread_local ThreadState own;

// Null unless it is a failure. The runtime and the driver number their errors alike.
const char *failureName(int status, bool isRuntime) {
  if (status == CUDA_SUCCESS || status == CUDA_ERROR_NOT_READY) return nullptr;
#define WARPBENCH_NAME(name, number, description) \
  if (isRuntime && status == number) return #name;
  WARPBENCH_FOR_EACH_ERROR(WARPBENCH_NAME)
  const char *name = nullptr;
  WARPBENCH_DRIVER(cuGetErrorName, CUresult(status), &name);
  return name ? name : "cudaErrorUnknown";
}

bool readMemory(void *to, uint64_t address, size_t bytes) {
  if (WARPBENCH_DRIVER(cuCtxSynchronize) != CUDA_SUCCESS) return false;
  activities::ownCopyStartNs = nowNs();
  const CUresult result = WARPBENCH_DRIVER(cuMemcpy, CUdeviceptr(to), CUdeviceptr(address), bytes);
  activities::ownCopyEndNs = nowNs();
  return result == CUDA_SUCCESS;
}

void describeOnce(Tracer &tracer, const CUpti_CallbackData &call) {
  if (!call.context || own.describedContext == call.contextUid + 1) return;
  own.describedContext = call.contextUid + 1;
  std::unique_lock lock(tracer.mutex);
  const bool isNew = tracer.describedContexts.insert(call.contextUid).second;
  lock.unlock();
  if (isNew) effects::describeContext(call.context);
}

void enter(const Function &function, const CUpti_CallbackData &call) {
  if (own.depth++ > 0) return;
  own.correlation = call.correlationId;
  if (function.role == Function::routine) return;
  const void *line = function.role == Function::launches ? own.launchingLine : nullptr;
  own.call = Recorder::get()->beginCall(call.correlationId, function.name, {nullptr, 0, line});
}

void leave(Tracer &tracer, bool isRuntime, CUpti_CallbackId id, const Function &function,
           const CUpti_CallbackData &call) {
  // The call that loaded this library began before it.
  if (own.depth == 0) return;
  Recorder &recorder = *Recorder::get();
  const bool hasStatus = call.functionReturnValue && function.role != Function::reportsEarlierError;
  const int status = hasStatus ? *static_cast<const int *>(call.functionReturnValue) : 0;
  if (!isRuntime && status == 0 && call.functionParams) effects::record(id, call, own.correlation);
  if (--own.depth > 0) return;

  if (function.role == Function::routine) {
    if (status == 0 || status == CUDA_ERROR_DEINITIALIZED) return;
    own.call = recorder.beginCall(call.correlationId, function.name);
  }
  recorder.endCall(own.call, failureName(status, isRuntime));
  if (function.role == Function::endsCapture && own.captures > 0) own.captures--;
  if (status != 0) return;
  describeOnce(tracer, call);
  if (function.role == Function::beginsCapture) own.captures++;
  if (function.role == Function::launches && own.captures == 0) recorder.countLaunch(own.call, readMemory);
}

void CUPTIAPI onCallback(void *state, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data) {
  if (std::exchange(own.isInTracer, true)) return;
  const int programsErrno = errno;
  Tracer &tracer = *static_cast<Tracer *>(state);
  if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
    const CUcontext ending = static_cast<const CUpti_ResourceData *>(data)->context;
    // Outside a call this is the process ending, and what it had not freed stays so.
    if (own.depth > 0 && !activities::isEnding) Recorder::get()->addReset(own.correlation, effects::deviceOf(ending));
  } else {
    const bool isRuntime = domain == CUPTI_CB_DOMAIN_RUNTIME_API;
    const Function &function = (isRuntime ? tracer.runtime : tracer.driver)[id];
    const auto &call = *static_cast<const CUpti_CallbackData *>(data);
    if (call.callbackSite == CUPTI_API_ENTER)
      enter(function, call);
    else
      leave(tracer, isRuntime, id, function, call);
  }
  errno = programsErrno;
  own.isInTracer = false;
}

CUptiResult start() {
  Tracer *const tracer = new Tracer;
  CUpti_SubscriberHandle subscriber;
  if (const CUptiResult error = cuptiSubscribe(&subscriber, onCallback, tracer)) return error;
  const auto watch = [&](CUpti_CallbackDomain domain, const std::vector<Function> &functions) {
    for (uint32_t id = 0; id < functions.size(); id++) {
      if (functions[id].role != Function::ignored) cuptiEnableCallback(true, subscriber, domain, id);
    }
  };
  watch(CUPTI_CB_DOMAIN_RUNTIME_API, tracer->runtime);
  watch(CUPTI_CB_DOMAIN_DRIVER_API, tracer->driver);
  cuptiEnableCallback(true, subscriber, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING);
  return activities::start();
}

}  // namespace
}  // namespace warpbench::trace

// The launch guard says which line is launching, since an optimiser may have left that off the stack.
extern "C" __attribute__((visibility("default"))) void warpbench_trace_launching(const void *returnAddress) {
  warpbench::trace::own.launchingLine = returnAddress;
}

// Anything but 1 would make the program's first call fail.
extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  using namespace warpbench::trace;
  static std::atomic<bool> hasStarted{false};
  if (!Recorder::get() || hasStarted.exchange(true)) return 1;
  if (const CUptiResult error = start()) {
    const char *name = "CUPTI_ERROR_UNKNOWN";
    cuptiGetResultString(error, &name);
    Recorder::get()->addProblem(Problem::refused, name);
  }
  return 1;
}

#endif
