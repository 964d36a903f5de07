// What a traced process writes, on either device. `core/trace/records.ts` is the other side.
// A file is a series of records. Each is a multiple of 8 bytes, and starts with a word that has its kind in the low
// byte and its size above that. A word of 0 is the end. Strings, stacks and calls count from 1, and 0 is none.
#pragma once

#include <stdint.h>

namespace warpbench::trace {

enum class Kind : uint8_t {
  padding = 1,
  process,
  text,
  stack,
  device,
  stream,
  call,
  launch,
  transfer,
  allocation,
  release,
  snapshot,
  problem,
};

// In the order of `protocol/trace-model.ts`.
enum class Direction : uint32_t { hostToDevice, deviceToHost, deviceToDevice, hostToHost, set };
enum class Memory : uint32_t { device, managed, pinned, array };

struct Process {
  static constexpr Kind kind = Kind::process;
  uint32_t head, id;
};

// Its bytes follow.
struct Text {
  static constexpr Kind kind = Kind::text;
  uint32_t head, bytes;
};

// An offset in the file that `name` is the path of or, if `isLine`, a line of that source.
struct Frame {
  uint32_t name, isLine;
  double position;
};

// Its frames follow, innermost first.
struct Stack {
  static constexpr Kind kind = Kind::stack;
  uint32_t head, frames;
};

struct Device {
  static constexpr Kind kind = Kind::device;
  uint32_t head, id, name, architecture;
};

// In the order of creation.
struct Stream {
  static constexpr Kind kind = Kind::stream;
  uint32_t head, id, isDefault, unused;
};

// Written when the call begins and completed when it returns, so one that never does has no end.
struct Call {
  static constexpr Kind kind = Kind::call;
  uint32_t head, correlation;
  double startNs, endNs;
  uint32_t thread, name, stack, error, launchNumber, unused;
};

// How each launch and transfer starts. `correlation` is its call's. Work that never finished has no end.
struct Work {
  uint32_t head, correlation;
  double startNs, endNs;
  uint32_t device, stream;
};

struct Launch {
  static constexpr Kind kind = Kind::launch;
  Work work;
  uint32_t name, registers, grid[3], block[3], sharedBytes, unused;
};

struct Transfer {
  static constexpr Kind kind = Kind::transfer;
  Work work;
  double bytes;
  Direction direction;
  uint32_t unused;
};

// Its number is its position among those of the file.
struct Allocation {
  static constexpr Kind kind = Kind::allocation;
  uint32_t head, correlation;
  double timeNs;
  uint64_t address;
  double bytes, pitchBytes;
  Memory memory;
  uint32_t device;
};

struct Release {
  static constexpr Kind kind = Kind::release;
  uint32_t head, correlation;
  double timeNs;
  uint32_t allocation, unused;
};

// The bytes are in a file of their own.
struct Snapshot {
  static constexpr Kind kind = Kind::snapshot;
  enum Outcome : uint32_t { saved, notAllocated, unreadable, unwritable };
  uint32_t head;
  Outcome outcome;
};

// Why the trace lacks something.
struct Problem {
  static constexpr Kind kind = Kind::problem;
  enum Cause : uint32_t { full, refused, dropped };
  uint32_t head;
  Cause cause;
  uint32_t detail, unused;
};

}  // namespace warpbench::trace
