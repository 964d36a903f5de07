// What the lanes of a block's warp do together: shuffles, votes, reductions and meeting again after a branch.
#include <algorithm>
#include <utility>

#include "block.h"
#include "grid.h"
#include "report.h"

namespace warpbench::cpu {
namespace {

uint64_t combine(WarpOperation operation, uint64_t a, uint64_t b) {
  switch (operation) {
    case WarpOperation::add:
      return a + b;
    case WarpOperation::minimum:
      return uint64_t(std::min(int64_t(a), int64_t(b)));
    case WarpOperation::maximum:
      return uint64_t(std::max(int64_t(a), int64_t(b)));
    case WarpOperation::bitAnd:
      return a & b;
    case WarpOperation::bitXor:
      return a ^ b;
    default:
      return a | b;
  }
}

}  // namespace

// Threads that have ended are not waited for, as on a GPU.
bool Block::completeCollectives(unsigned index) {
  Warp &warp = warps[index];
  Lane *lanes = threads + index * warpSize;
  for (unsigned unseen = warp.inCollective; unseen;) {
    const unsigned leader = unsigned(lowestOne(unseen));
    const Lane &first = lanes[leader];
    if (!(first.mask >> leader & 1)) {
      reportAndExit("warp-mask", lineOf(first.site()),
                    formatted("%s is lane %u, which its own mask 0x%08x leaves out", describe(first).c_str(), leader,
                              first.mask));
    }
    const WarpOperation operation = first.operation();
    unsigned group = unseen & first.mask;
    forEachLane(group, [&](unsigned lane) {
      if (lanes[lane].mask != first.mask || lanes[lane].operation() != operation) group &= ~(1u << lane);
    });
    unseen &= ~group;
    if (group != (first.mask & warp.live)) continue;

    const auto lanesWith = [&](uint64_t value) {
      unsigned found = 0;
      forEachLane(group, [&](unsigned lane) { found |= unsigned(lanes[lane].value == value) << lane; });
      return found;
    };
    uint64_t common = operation == WarpOperation::ballot ? lanesWith(1) : first.value;
    if (operation >= WarpOperation::add) {
      forEachLane(group & (group - 1), [&](unsigned lane) { common = combine(operation, common, lanes[lane].value); });
    }
    forEachLane(group, [&](unsigned lane) {
      Lane &own = lanes[lane];
      if (operation == WarpOperation::shuffle)
        own.result = group >> own.source & 1 ? lanes[own.source].value : 0;
      else
        own.result = operation == WarpOperation::match ? lanesWith(own.value) : common;
    });
    warp.inCollective &= ~group;
    warp.ready |= group;
    if (sanitizer) sanitizer->lanesSynchronize(index, group);
  }
  return warp.ready != 0;
}

// Lanes that skipped a branch are further on in the source, so running the earliest first brings them together again.
bool Block::releaseEarliest(unsigned index) {
  Warp &warp = warps[index];
  if (!warp.converging) return false;
  Lane *lanes = threads + index * warpSize;
  uint64_t earliest = UINT64_MAX;
  unsigned released = 0;
  forEachLane(warp.converging, [&](unsigned lane) {
    if (lanes[lane].value > earliest) return;
    if (std::exchange(earliest, lanes[lane].value) != lanes[lane].value) released = 0;
    released |= 1u << lane;
  });
  forEachLane(released, [&](unsigned lane) { lanes[lane].result = released; });
  warp.ready = released;
  warp.converging &= ~released;
  if (sanitizer) sanitizer->lanesSynchronize(index, ~0u);
  return true;
}

void Block::reportStuckCollective(unsigned index) const {
  const Warp &warp = warps[index];
  const unsigned base = index * warpSize, waiter = base + unsigned(lowestOne(warp.inCollective));
  const Lane &request = threads[waiter];
  unsigned absent = 0;
  forEachLane(request.mask & warp.live, [&](unsigned lane) {
    const Lane &other = threads[base + lane];
    if (warp.atBarrier >> lane & 1 || other.mask != request.mask || other.operation() != request.operation())
      absent = lane;
  });
  const int otherLine = threads[base + absent].site().line;
  reportAndExit(
      "barrier-deadlock", lineOf(request.site()),
      formatted("this warp operation can never complete: %s waits with the mask 0x%08x, but thread %s, which the mask "
                "names, waits for something else on line %d",
                describe(request).c_str(), request.mask, coordinates(threads[base + absent].index).c_str(), otherLine));
}

}  // namespace warpbench::cpu
