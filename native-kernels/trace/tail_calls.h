// An optimiser turns a function's last call into a jump, which leaves no frame, so the stack of `void end() {
// cudaFree(p); }` skips the line that matters. The jump is found in the code of the function that was called.
#pragma once

#include <link.h>
#include <stdint.h>
#include <string.h>
#include <unwind.h>

#include <utility>
#include <vector>

namespace warpbench::trace::tail_calls {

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

constexpr uint8_t longJump = 0xe9;

// Where an instruction leads, or 0 if it is not that kind.
#if defined(__x86_64__)
inline uintptr_t targetOfCall(uintptr_t end) {
  return read<uint8_t>(end - 5) == 0xe8 ? end + read<int32_t>(end - 4) : 0;
}

inline uintptr_t targetOfJump(uintptr_t at, size_t leftBytes) {
  const uint8_t code = read<uint8_t>(at);
  if (code == longJump && leftBytes >= 5) return at + 5 + read<int32_t>(at + 1);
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

struct Code {
  uintptr_t start = 0, end = 0;

  bool holds(uintptr_t address) const { return address >= start && address < end; }
};

// The program's own, without its libraries'.
inline Code programCode() {
  Code found;
  const auto readFirst = [](dl_phdr_info *program, size_t, void *data) {
    for (int index = 0; index < program->dlpi_phnum; index++) {
      const auto &segment = program->dlpi_phdr[index];
      if (segment.p_type != PT_LOAD || (segment.p_flags & (PF_X | PF_R)) != (PF_X | PF_R)) continue;
      const uintptr_t start = program->dlpi_addr + segment.p_vaddr;
      *static_cast<Code *>(data) = {start, start + segment.p_filesz};
    }
    return 1;
  };
  dl_iterate_phdr(readFirst, &found);
  return found;
}

// 0 unless exactly one other function jumps to it.
inline uintptr_t onlyJumpTo(uintptr_t function, Code code) {
  thread_local uintptr_t lastFunction = 0, found = 0;
  if (std::exchange(lastFunction, function) == function) return found;
  found = 0;
  for (uintptr_t at = code.start; at < code.end; at++) {
    if (read<uint8_t>(at) != longJump || targetOfJump(at, code.end - at) != function) continue;
    if (functionAt(at) == function) continue;
    if (found) return found = 0;
    found = at;
  }
  return found;
}

// The jumps between two frames, given as return addresses, last first.
inline std::vector<uintptr_t> between(uintptr_t outer, uintptr_t inner) {
  const uintptr_t callee = functionAt(inner - 1);
  if (const uintptr_t called = targetOfCall(outer)) return jumpsBetween(called, callee);
  // A library calls a thread's function or a static destructor through a pointer that is gone.
  const Code code = programCode();
  const uintptr_t jump = code.holds(callee) && !code.holds(outer) ? onlyJumpTo(callee, code) : 0;
  return jump ? std::vector{jump} : std::vector<uintptr_t>();
}

}  // namespace warpbench::trace::tail_calls
