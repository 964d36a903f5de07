#include "errors.h"

#include <stdlib.h>

#include <atomic>
#include <map>
#include <mutex>
#include <thread>

namespace warpbench::cpu {
namespace {

std::atomic<cudaError_t> faultError{cudaSuccess};
thread_local cudaError_t lastError = cudaSuccess;

// The failed launch of each host thread that the program has not asked about yet.
class UncheckedLaunches {
 public:
  UncheckedLaunches() {
    atexit([] { lasting<UncheckedLaunches>().reportAll(); });
  }

  void add(Site site, const std::string &reason) {
    const std::lock_guard lock(mutex);
    Failure &failure = failures[std::this_thread::get_id()];
    // A program that animates never exits, so a failure is also reported when the next one replaces it.
    if (failure.site.file) failure.tell();
    failure = {site, reason};
  }

  void markChecked() {
    const std::lock_guard lock(mutex);
    failures.erase(std::this_thread::get_id());
  }

 private:
  struct Failure {
    Site site = {};
    std::string reason;
    void tell() const {
      report("error", "unchecked-launch", lineOf(site),
             reason + ". The kernel did not run, and the program did not call cudaGetLastError() to find out");
    }
  };
  std::mutex mutex;
  std::map<std::thread::id, Failure> failures;

  void reportAll() {
    const std::lock_guard lock(mutex);
    for (const auto &[thread, failure] : failures) failure.tell();
  }
};

}  // namespace

cudaError_t stickyError() { return faultError; }
void setStickyError(cudaError_t error) { faultError = error; }

cudaError_t noted(cudaError_t error) {
  if (error != cudaSuccess) traceFailure(lastError = error);
  return error;
}

void refuse(const std::string &feature) { reportUnsupported(callersLine(), feature); }

cudaError_t noteFailedLaunch(cudaError_t error, Site site, const std::string &reason) {
  if (site.file) lasting<UncheckedLaunches>().add(site, reason);
  return noted(error);
}

}  // namespace warpbench::cpu

using namespace warpbench::cpu;

cudaError_t cudaPeekAtLastError() {
  const TracedCall traced(__func__);
  if (lastError) lasting<UncheckedLaunches>().markChecked();
  return stickyError() ? stickyError() : lastError;
}

cudaError_t cudaGetLastError() {
  const TracedCall traced(__func__);
  const cudaError_t error = cudaPeekAtLastError();
  lastError = cudaSuccess;
  return error;
}

const char *cudaGetErrorName(cudaError_t error) {
#define WARPBENCH_NAME(name, number, description) \
  if (error == name) return #name;
  WARPBENCH_FOR_EACH_ERROR(WARPBENCH_NAME)
  return "unrecognized error code";
}

const char *cudaGetErrorString(cudaError_t error) {
#define WARPBENCH_DESCRIPTION(name, number, description) \
  if (error == name) return description;
  WARPBENCH_FOR_EACH_ERROR(WARPBENCH_DESCRIPTION)
  return "unrecognized error code";
}
