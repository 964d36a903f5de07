// The calls that led to a call of CUDA.
#pragma once

#include <stdint.h>

#include <algorithm>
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

// A stack that has been unwound, and where it keeps each return address. While those places hold the same addresses
// it is the same stack, which takes far less time to check than to unwind.
class KnownStack {
 public:
  // Inlined, so that the first frame is the caller's, which is the only one whose place does not last.
  [[gnu::always_inline]] void unwind(const void *ownFrame) {
    callers.count = 1;
    frame = ownFrame;
    _Unwind_Backtrace(add, this);
  }

  // From the innermost frame outwards, so a place is read only if the frames before it are as they were.
  bool isCurrent(const void *ownFrame) const {
    if (ownFrame != frame) return false;
    for (size_t index = 2; index < callers.count; index++) {
      if (*places[index] != callers.addresses[index]) return false;
    }
    return true;
  }

  void copyTo(ReturnAddresses &found) const {
    found.count = callers.count;
    std::copy(callers.addresses + 1, callers.addresses + callers.count, found.addresses + 1);
  }

 private:
  // Null if the stack cannot be recognised.
  const void *frame = nullptr;
  ReturnAddresses callers;
  const uintptr_t *places[ReturnAddresses::limit] = {};

  static _Unwind_Reason_Code add(_Unwind_Context *context, void *data) {
    KnownStack &own = *static_cast<KnownStack *>(data);
    size_t &count = own.callers.count;
    if (const uintptr_t address = _Unwind_GetIP(context)) {
      // Where x86-64's call instruction puts it.
      const uintptr_t *const place = reinterpret_cast<const uintptr_t *>(_Unwind_GetCFA(context)) - 1;
      if (!isX86 || *place != address) own.frame = nullptr;
      own.places[count] = place;
      own.callers.addresses[count++] = address;
    }
    return count < ReturnAddresses::limit ? _URC_NO_REASON : _URC_END_OF_STACK;
  }

#ifdef __x86_64__
  static constexpr bool isX86 = true;
#else
  static constexpr bool isX86 = false;
#endif
};

[[gnu::noinline]] inline void findCallers(ReturnAddresses &found) {
  constexpr unsigned remembered = 8;
  thread_local KnownStack known[remembered];
  thread_local unsigned oldest = 0;
  const void *const frame = __builtin_frame_address(0);
  for (const KnownStack &stack : known) {
    if (stack.isCurrent(frame)) return stack.copyTo(found);
  }
  KnownStack &replaced = known[oldest++ % remembered];
  replaced.unwind(frame);
  replaced.copyTo(found);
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
