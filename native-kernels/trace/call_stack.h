// The calls that led to a call of CUDA.
#pragma once

#include <stdint.h>

#include <string>
#include <vector>

#include "code_place.h"
#include "system.h"

#ifdef __linux__
#include <unwind.h>

#include "tail_calls.h"
#endif

namespace warpbench::trace {

// An offset in a program or library or, if `isLine`, a line of a source.
struct Place {
  std::string file;
  double position;
  bool isLine;
};

struct ReturnAddresses {
  // Enough to get out of Thrust in a debug build.
  static constexpr size_t limit = 48;
  // The first is 0, or is known to be the line that matters. The second is in the function that found them.
  uintptr_t addresses[limit] = {};
  size_t count = 1;
};

#ifdef __linux__

inline void findCallers(ReturnAddresses &found) {
  const auto add = [](_Unwind_Context *frame, void *data) {
    ReturnAddresses &own = *static_cast<ReturnAddresses *>(data);
    if (const uintptr_t address = _Unwind_GetIP(frame)) own.addresses[own.count++] = address;
    return own.count < own.limit ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(add, &found);
}

inline std::vector<Place> placesOf(const ReturnAddresses &stack) {
  std::vector<Place> places;
  const auto add = [&](uintptr_t instruction) {
    char path[PATH_MAX];
    uintptr_t offset;
    if (findInFile(instruction, path, offset)) places.push_back({path, double(offset), false});
  };
  if (stack.addresses[0]) add(stack.addresses[0] - 1);
  for (size_t index = 2; index < stack.count; index++) {
    const uintptr_t end = stack.addresses[index];
    for (const uintptr_t jump : tail_calls::between(end, stack.addresses[index - 1])) add(jump);
    add(end - 1);
  }
  return places;
}

#else

inline void findCallers([[maybe_unused]] ReturnAddresses &found) {
#ifdef _WIN32
  found.count +=
      CaptureStackBackTrace(0, DWORD(found.limit - 1), reinterpret_cast<void **>(found.addresses + 1), nullptr);
#endif
}

// No tool reads lines afterwards here, so the device's runtime looks them up at once.
std::vector<Place> placesOf(const ReturnAddresses &stack);

#endif

}  // namespace warpbench::trace
