#include "grid.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>

#include "block.h"
#include "debugger.h"
#include "faults.h"
#include "memory.h"
#include "report.h"
#include "thread_pool.h"

WARPBENCH_THREAD_LOCAL uint3 threadIdx, blockIdx;
WARPBENCH_THREAD_LOCAL dim3 blockDim, gridDim;

namespace warpbench::cpu {

WARPBENCH_THREAD_LOCAL bool inKernel;

namespace {

// What the workers share while a grid runs.
struct Progress {
  const Grid &grid;
  Call call;
  uint64_t blockCount, blocksPerClaim;
  std::atomic<uint64_t> nextBlock{0};
  std::atomic<cudaError_t> error{cudaSuccess};
};

// Kernels run on a fiber of the worker's, so that a fault can leave them by switching back to its thread.
struct Worker {
  platform::Fiber thread, blocks;
  platform::Stack stack;
  std::unique_ptr<Block> block;
  Progress *progress = nullptr;
  unsigned joinedBlocks = 1;
  bool byThreads = false, wantsRerun = false;
};

constexpr size_t workerStackBytes = 8 * 1024 * 1024;

WARPBENCH_THREAD_LOCAL Worker *ownWorker;

void runBlockByThreads(Worker &worker) {
  if (!worker.byThreads) {
    if (!worker.block) worker.block = std::make_unique<Block>();
    if (!worker.block->prepare(worker.progress->call, blockDim)) {
      claimFailure(cudaErrorMemoryAllocation);
      abandonBlock();
    }
    worker.byThreads = true;
  }
  if (SanitizerHooks *sanitizer = sanitizerHooks()) sanitizer->startBlock(worker.progress->grid.sharedBytes);
  worker.block->run(worker.blocks);
}

// Blocks are claimed in order, so one that waits for an earlier block always waits for one that has started.
void runBlocks() {
  Worker &worker = *ownWorker;
  Progress &progress = *worker.progress;
  const Call call = progress.call;
  const dim3 size = gridDim;
  const bool joinsBlocks = call.runBlocks && progress.grid.kernel.joinsBlocks;
  while (progress.error == cudaSuccess) {
    const uint64_t first = progress.nextBlock.fetch_add(progress.blocksPerClaim);
    if (first >= progress.blockCount) break;
    uint3 index = {unsigned(first % size.x), unsigned(first / size.x % size.y), unsigned(first / size.x / size.y)};
    for (uint64_t left = std::min(progress.blocksPerClaim, progress.blockCount - first); left > 0;
         left -= worker.joinedBlocks) {
      blockIdx = index;
      worker.joinedBlocks = joinsBlocks ? unsigned(std::min<uint64_t>(left, size.x - index.x)) : 1;
      if (call.runBlocks)
        call.runBlocks(call.arguments, worker.joinedBlocks);
      else
        runBlockByThreads(worker);
      if ((index.x += worker.joinedBlocks) < size.x) continue;
      index.x = 0;
      if (++index.y < size.y) continue;
      index.y = 0;
      index.z++;
    }
  }
  abandonBlock();
}

void rerunBlock() {
  runBlockByThreads(*ownWorker);
  for (unsigned left = ownWorker->joinedBlocks - 1; left > 0; left--) {
    blockIdx.x++;
    runBlockByThreads(*ownWorker);
  }

  abandonBlock();
}

struct Workers {
  std::mutex launching;
  std::vector<Worker> all = std::vector<Worker>(workerCount());
};

void work(unsigned number, void *data) {
  Worker &worker = lasting<Workers>().all[number];
  const auto runOnFiber = [&](void (*entry)()) {
    if (platform::restart(worker.blocks, worker.stack, workerStackBytes, entry))
      platform::switchFiber(worker.thread, worker.blocks);
    else
      claimFailure(cudaErrorMemoryAllocation);
  };
  ownWorker = &worker;
  worker.progress = static_cast<Progress *>(data);
  worker.byThreads = worker.wantsRerun = false;
  gridDim = worker.progress->grid.size;
  blockDim = worker.progress->grid.blockSize;
  platform::adoptThread(worker.thread);
  inKernel = true;
  runOnFiber(runBlocks);
  if (worker.wantsRerun) {
    runOnFiber(rerunBlock);
    reportUnrepeatedFault();
  }
  inKernel = false;
}

}  // namespace

Grid::Grid(const Kernel &launched, const Call &given, const Configuration &configuration)
    : kernel(launched),
      launchSite(configuration.site),
      size(configuration.grid),
      blockSize(configuration.block),
      sharedBytes(configuration.sharedBytes),
      call(given),
      arguments(given.argumentBytes / sizeof(Chunk) + 1) {
  memcpy(arguments.data(), given.arguments, given.argumentBytes);
  const bool hasHostPointers = divertHostPointers(kernel, given, reinterpret_cast<char *>(arguments.data()));
  if (hasHostPointers || size.x > loopGridLimit || sanitizerHooks()) call.runBlocks = nullptr;
}

cudaError_t Grid::run() const {
  Workers &workers = lasting<Workers>();
  const std::lock_guard lock(workers.launching);
  flushKernelOutput();
  watchForFaults();
  const DeviceMemoryAccess access;

  // Enough claims to even out blocks of unequal cost, and few enough that claiming costs nothing.
  constexpr uint64_t claimsPerWorker = 32, maxBlocksPerClaim = 4096;
  const uint64_t blockCount = uint64_t(size.x) * size.y * size.z;
  const uint64_t blocksPerClaim =
      std::clamp<uint64_t>(blockCount / workerCount() / claimsPerWorker, 1, maxBlocksPerClaim);
  Progress progress{*this, call, blockCount, blocksPerClaim};
  progress.call.arguments = arguments.data();
  debugger::launchBegins();
  if (blockCount == 1)
    work(0, &progress);
  else
    runOnWorkers(work, &progress);
  debugger::launchEnds();
  return progress.error;
}

const Grid &runningGrid() { return ownWorker->progress->grid; }

bool knowsThread() { return Block::running() != nullptr; }

std::string describeThread() {
  return formatted("thread %s of block %s in `%s`", coordinates(threadIdx).c_str(), coordinates(blockIdx).c_str(),
                   runningGrid().kernel.name);
}

bool claimFailure(cudaError_t error) {
  cudaError_t none = cudaSuccess;
  return ownWorker->progress->error.compare_exchange_strong(none, error);
}

void abandonBlock() {
  Block::leave();
  // Whichever fiber this is, it is restarted before it runs again.
  platform::switchFiber(ownWorker->blocks, ownWorker->thread);
}

void rerunBlockByThreads() {
  ownWorker->wantsRerun = true;
  abandonBlock();
}

void stopIfGridFailed() {
  if (ownWorker->progress->error != cudaSuccess) abandonBlock();
}

void *dynamicShared() {
  if (SanitizerHooks *sanitizer = sanitizerHooks()) return sanitizer->dynamicShared();
  struct alignas(1024) Memory {
    char bytes[maxSharedBytes];
  };
  thread_local const std::unique_ptr<Memory> memory(new Memory);
  return memory->bytes;
}

}  // namespace warpbench::cpu
