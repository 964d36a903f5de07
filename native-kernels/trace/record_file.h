// Appends records to a mapped file, so that whatever ends the process, all that was appended is kept.
#pragma once

#include <string.h>

#include <atomic>
#include <string>
#include <utility>

#include "format.h"
#include "system.h"

namespace warpbench::trace {

class RecordFile {
 public:
  static constexpr size_t partBytes = 256 * 1024, maxTailBytes = partBytes / 2;

  explicit RecordFile(std::string file) : path(std::move(file)) {}

  size_t size() const { return mappedBytes - leftBytes; }

  // Gives the record's place in the file, or null if the disk is full.
  template <typename Record>
  Record *append(const Record &record, const void *tail = nullptr, size_t tailBytes = 0) {
    static_assert(sizeof record % 8 == 0);
    const size_t bytes = (sizeof record + tailBytes + 7) / 8 * 8;
    if (!makeRoom(bytes)) return nullptr;
    char *const start = next;
    memcpy(start, &record, sizeof record);
    if (tailBytes > 0) memcpy(start + sizeof record, tail, tailBytes);
    finish(Record::kind, bytes);
    return reinterpret_cast<Record *>(start);
  }

 private:
  const std::string path;
  char *next = nullptr;
  size_t mappedBytes = 0, leftBytes = 0;
  bool hasFailed = false;

  // The first word comes last, so a record that was cut short reads as the end.
  void finish(Kind kind, size_t bytes) {
    const uint32_t head = uint32_t(kind) | uint32_t(bytes) << 8;
    std::atomic_signal_fence(std::memory_order_release);
    memcpy(next, &head, sizeof head);
    next += bytes;
    leftBytes -= bytes;
  }

  // Each part has room left for saying that it is the last.
  bool makeRoom(size_t bytes) {
    if (hasFailed) return false;
    if (bytes + sizeof(Problem) <= leftBytes) return true;
    char *const part = mapPart(path, mappedBytes, partBytes);
    hasFailed = !part;
    static_assert(Problem::full == 0);
    if (next) finish(part ? Kind::padding : Kind::problem, leftBytes);
    if (!part) return false;
    next = part;
    mappedBytes += partBytes;
    leftBytes = partBytes;
    return true;
  }
};

}  // namespace warpbench::trace
