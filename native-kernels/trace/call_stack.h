// The calls that led to a call of CUDA.
#pragma once

#include <stdint.h>
#include <string.h>

#include <string>
#include <vector>

#include "code_place.h"
#include "system.h"

#ifdef __linux__
#include <unwind.h>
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

// An optimiser turns a function's last call into a jump, which leaves no frame, so the stack of `void end() {
// cudaFree(p); }` skips the line that matters. The jump is found in the code of the function that was called.
namespace tail_calls {

// 0 if it is in none.
inline uintptr_t functionAt(uintptr_t instruction) {
  return uintptr_t(_Unwind_FindEnclosingFunction(reinterpret_cast<void *>(instruction + 1)));
}

template <typename Value>
Value read(uintptr_t address) {
  Value value;
  memcpy(&value, reinterpret_cast<const void *>(address), sizeof value);
  return value;
}

// Where an instruction leads, or 0 if it is not that kind.
#if defined(__x86_64__)
inline uintptr_t targetOfCall(uintptr_t end) {
  return read<uint8_t>(end - 5) == 0xe8 ? end + read<int32_t>(end - 4) : 0;
}

inline uintptr_t targetOfJump(uintptr_t at, size_t leftBytes) {
  const uint8_t code = read<uint8_t>(at);
  if (code == 0xe9 && leftBytes >= 5) return at + 5 + read<int32_t>(at + 1);
  return code == 0xeb && leftBytes >= 2 ? at + 2 + read<int8_t>(at + 1) : 0;
}
#else
inline uintptr_t targetOfCall(uintptr_t) { return 0; }
inline uintptr_t targetOfJump(uintptr_t, size_t) { return 0; }
#endif

inline uintptr_t endOf(uintptr_t function) {
  uintptr_t last = function;
  for (size_t step = 1 << 16; step > 0; step /= 2) {
    if (functionAt(last + step) == function) last += step;
  }
  return last + 1;
}

// The jumps from one function to another, last first. Empty unless there is exactly one way.
inline std::vector<uintptr_t> jumpsBetween(uintptr_t from, uintptr_t to, int maxJumps = 3) {
  std::vector<uintptr_t> found;
  if (maxJumps == 0 || from == 0 || from == to || functionAt(from) != from) return found;
  for (uintptr_t at = from, end = endOf(from); at < end; at++) {
    const uintptr_t target = targetOfJump(at, end - at);
    if (target == 0 || (target >= from && target < end)) continue;
    std::vector<uintptr_t> way = jumpsBetween(target, to, maxJumps - 1);
    if (target != to && way.empty()) continue;
    if (!found.empty()) return {};
    found = way;
    found.push_back(at);
  }
  return found;
}

}  // namespace tail_calls

inline std::vector<Place> placesOf(const ReturnAddresses &stack) {
  std::vector<Place> places;
  const auto add = [&](uintptr_t instruction) {
    char path[PATH_MAX];
    uintptr_t offset;
    if (findInFile(instruction, path, offset)) places.push_back({path, double(offset), false});
  };
  if (stack.addresses[0]) add(stack.addresses[0] - 1);
  for (size_t index = 2; index < stack.count; index++) {
    using namespace tail_calls;
    const uintptr_t end = stack.addresses[index], callee = functionAt(stack.addresses[index - 1] - 1);
    for (const uintptr_t jump : jumpsBetween(targetOfCall(end), callee)) add(jump);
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
