// Records what a process asks of CUDA and what its devices do. CUPTI's callbacks and the CPU runtime both come here.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>
#include <set>
#include <string_view>
#include <unordered_map>

#include "call_stack.h"
#include "record_file.h"

namespace warpbench::trace {

inline uint64_t nowNs() {
  using namespace std::chrono;
  return uint64_t(duration_cast<nanoseconds>(steady_clock::now().time_since_epoch()).count());
}

// Waits for the device and copies some of its memory. False if it could not.
using MemoryReader = bool (*)(void *to, uint64_t address, size_t bytes);

// Where a call is made, if that is known without its stack.
struct Origin {
  const char *file = nullptr;
  int line = 0;
  const void *returnAddress = nullptr;
};

// A call that has begun.
struct OpenCall {
  Call begun;
  Call *written;
};

class Recorder {
 public:
  // Null unless the process is traced. It is never destroyed, since programs call CUDA from static destructors.
  static Recorder *get() {
    static const bool isTraced = [] {
      if (!getenv("WARPBENCH_TRACE")) return false;
      instance = new Recorder;
      inForkedChild([] {
        instance = new Recorder(instance->folder);
        knownThread = 0;
      });
      return true;
    }();
    return isTraced ? instance : nullptr;
  }

  OpenCall beginCall(uint32_t correlation, std::string_view name, Origin origin = {}) {
    const uint32_t stack = origin.file ? stackOfLine(origin.file, origin.line) : ownStack(origin.returnAddress);
    const uint32_t thread = ownThread();
    const std::lock_guard lock(mutex);
    const Call call = {0, correlation, double(nowNs()), 0, thread, intern(name), stack, 0, 0, 0};
    return {call, addEvent(call)};
  }

  // `error` is null for a call that did not fail.
  void endCall(const OpenCall &open, const char *error) {
    Call call = open.begun;
    call.endNs = double(nowNs());
    if (error) {
      const std::lock_guard lock(mutex);
      call.error = intern(error);
      // A trace that is full still takes each new failure.
      if (failures.insert({call.stack, call.error}).second && !open.written) add(call);
    }
    if (!open.written) return;
    open.written->error = call.error;
    open.written->endNs = call.endNs;
  }

  // After a call that gave a device kernels to run.
  void countLaunch(const OpenCall &open, MemoryReader read) {
    const uint32_t number = ++launches;
    if (open.written) open.written->launchNumber = number;
    if (number != wanted.launch) return;
    const Snapshot::Outcome outcome = saveSnapshot(read);
    const std::lock_guard lock(mutex);
    add(Snapshot{0, outcome});
  }

  // These two give the record's place in the file, for work that is still to end. Null if it was not written.
  Work *addLaunch(Launch launch, std::string_view name) {
    const std::lock_guard lock(mutex);
    launch.name = intern(name);
    return reinterpret_cast<Work *>(addEvent(launch));
  }

  Work *addTransfer(const Transfer &transfer) {
    const std::lock_guard lock(mutex);
    return reinterpret_cast<Work *>(addEvent(transfer));
  }

  void addAllocation(Allocation allocation) {
    allocation.timeNs = double(nowNs());
    const std::lock_guard lock(mutex);
    if (addEvent(allocation)) live[allocation.address] = {++allocations, allocation};
  }

  void addRelease(uint32_t correlation, uint64_t address) {
    const std::lock_guard lock(mutex);
    const auto found = live.find(address);
    if (found != live.end()) release(correlation, found);
  }

  void addReset(uint32_t correlation, uint32_t device) {
    const std::lock_guard lock(mutex);
    for (auto at = live.begin(); at != live.end();)
      at = at->second.allocation.device == device ? release(correlation, at) : std::next(at);
  }

  // An architecture is 90 for sm_90. A device that is not described is the CPU device.
  void addDevice(uint32_t id, std::string_view name, uint32_t architecture) {
    const std::lock_guard lock(mutex);
    add(Device{0, id, intern(name), architecture});
  }

  void addStream(uint32_t id, bool isDefault) {
    const std::lock_guard lock(mutex);
    addEvent(Stream{0, id, isDefault, 0});
  }

  void addProblem(Problem::Cause cause, std::string_view detail) {
    const std::lock_guard lock(mutex);
    add(Problem{0, cause, intern(detail), 0});
  }

 private:
  struct Live {
    uint32_t number;
    Allocation allocation;
  };
  using LiveMap = std::map<uint64_t, Live>;

  static inline Recorder *instance = nullptr;
  static inline thread_local uint32_t knownThread = 0;

  static uint32_t ownThread() { return knownThread ? knownThread : knownThread = threadId(); }

  const std::string folder, path;
  // WARPBENCH_TRACE_OPTIONS gives these in order.
  struct {
    size_t fileBytes = SIZE_MAX, snapshotBytes = 0;
    unsigned allocation = 0, launch = 0;
  } wanted;
  std::mutex mutex;
  RecordFile file;
  bool isFull = false;
  std::atomic<uint32_t> launches{0};
  uint32_t allocations = 0;
  std::unordered_map<std::string, uint32_t> texts, stacks;
  std::string key;
  std::set<std::pair<uint32_t, uint32_t>> failures;
  LiveMap live;

  // The time tells apart the programs that one process becomes.
  explicit Recorder(std::string in = getenv("WARPBENCH_TRACE"))
      : folder(std::move(in)),
        path(folder + "/" + std::to_string(nowNs()) + "-" + std::to_string(processId())),
        file(path + ".trace") {
    if (const char *options = getenv("WARPBENCH_TRACE_OPTIONS"))
      sscanf(options, "%zu %zu %u %u", &wanted.fileBytes, &wanted.snapshotBytes, &wanted.allocation, &wanted.launch);
  }

  // A child that only starts another program leaves no file.
  template <typename Record>
  Record *add(const Record &record, const void *tail = nullptr, size_t tailBytes = 0) {
    if (file.size() == 0) file.append(Process{0, processId()});
    return file.append(record, tail, tailBytes);
  }

  template <typename Record>
  Record *addEvent(const Record &record) {
    if (file.size() < wanted.fileBytes) return add(record);
    if (!std::exchange(isFull, true)) add(Problem{0, Problem::full, 0, 0});
    return nullptr;
  }

  uint32_t intern(std::string_view text) {
    key = text.substr(0, RecordFile::maxTailBytes);
    const auto [found, isNew] = texts.try_emplace(key, uint32_t(texts.size() + 1));
    if (isNew) add(Text{0, uint32_t(key.size())}, key.data(), key.size());
    return found->second;
  }

  template <typename Finder>
  uint32_t internStack(std::string_view identity, Finder findPlaces) {
    std::unique_lock lock(mutex);
    if (const auto known = stacks.find(key = identity); known != stacks.end()) return known->second;
    // This takes the loader's lock, whose holder may be calling CUDA from a library's constructor.
    lock.unlock();
    const std::vector<Place> places = findPlaces();
    lock.lock();
    const auto [found, isNew] = stacks.try_emplace(std::string(identity), uint32_t(stacks.size() + 1));
    if (!isNew) return found->second;
    std::vector<Frame> frames;
    for (const Place &place : places) frames.push_back({intern(place.file), place.isLine, place.position});
    add(Stack{0, uint32_t(frames.size())}, frames.data(), frames.size() * sizeof(Frame));
    return found->second;
  }

  uint32_t ownStack(const void *first) {
    ReturnAddresses callers;
    callers.addresses[0] = uintptr_t(first);
    findCallers(callers);
    return internStack({reinterpret_cast<const char *>(callers.addresses), callers.count * sizeof(uintptr_t)},
                       [&] { return placesOf(callers); });
  }

  uint32_t stackOfLine(const char *source, int line) {
    const uintptr_t identity[] = {uintptr_t(source), uintptr_t(line)};
    return internStack({reinterpret_cast<const char *>(identity), sizeof identity}, [&] {
      return std::vector<Place>{{source, double(line), true}};
    });
  }

  LiveMap::iterator release(uint32_t correlation, LiveMap::iterator found) {
    addEvent(Release{0, correlation, double(nowNs()), found->second.number, 0});
    return live.erase(found);
  }

  Snapshot::Outcome saveSnapshot(MemoryReader read) {
    std::unique_lock lock(mutex);
    const auto found =
        std::find_if(live.begin(), live.end(), [&](const auto &one) { return one.second.number == wanted.allocation; });
    if (found == live.end()) return Snapshot::notAllocated;
    const Allocation allocation = found->second.allocation;
    lock.unlock();
    std::vector<char> bytes(std::min(size_t(allocation.bytes), wanted.snapshotBytes));
    if (allocation.memory == Memory::array || !read(bytes.data(), allocation.address, bytes.size()))
      return Snapshot::unreadable;
    FILE *output = fopen((path + ".snapshot").c_str(), "wb");
    if (!output) return Snapshot::unwritable;
    const bool isWhole = fwrite(bytes.data(), 1, bytes.size(), output) == bytes.size();
    return fclose(output) == 0 && isWhole ? Snapshot::saved : Snapshot::unwritable;
  }
};

}  // namespace warpbench::trace
