// What the rewriter turns a kernel into. The function keeps its name and parameters, so that overloads, templates
// and pointers to it work, and its body becomes a lambda that `launch` runs for each thread.
#pragma once

#include <string.h>

#include <type_traits>
#include <typeinfo>
#include <utility>

#include "lanes.h"
#include "thread_loops.h"

#if defined(_MSC_VER) || !defined(__OPTIMIZE__)
#define WARPBENCH_KERNEL_CODE
#elif defined(__clang__)
#define WARPBENCH_KERNEL_CODE __attribute__((flatten))
#else
// Kernels fuse multiplications and additions as a GPU does. Host code must give what it gives in a GPU build.
#define WARPBENCH_KERNEL_CODE __attribute__((flatten, optimize("O3", "fp-contract=fast", "no-strict-aliasing")))
#endif

namespace warpbench::cpu {

template <typename Type>
struct Unrestricted {
  using Result = Type;
};
template <typename Target>
struct Unrestricted<Target *__restrict> {
  using Result = Target *;
};

// gcc's traits do not see that a pointer with `__restrict__` is a pointer.
template <typename Type>
using Plain = typename Unrestricted<std::remove_cv_t<Type>>::Result;

// How the body receives a parameter. An object is the thread's own copy of the bytes, never constructed or destroyed.
template <typename Type>
using Parameter = std::conditional_t<std::is_scalar_v<Plain<Type>>, Type, Type &>;

template <size_t index, typename Type, bool = std::is_scalar_v<Type>>
struct Argument {
  Type value;
  void set(const Type &given) { value = given; }
  Type get() { return value; }
};

template <size_t index, typename Type>
struct Argument<index, Type, false> {
  static_assert(alignof(Type) <= maxArgumentAlignment, "the CPU device cannot pass an argument aligned this strictly");
  alignas(Type) unsigned char bytes[sizeof(Type)];
  void set(const Type &given) { memcpy(bytes, &reinterpret_cast<const char &>(given), sizeof bytes); }
  Type &get() { return *reinterpret_cast<Type *>(bytes); }
};

template <typename Type>
constexpr bool pointsToData = std::is_pointer_v<Type> && !std::is_function_v<std::remove_pointer_t<Type>>;

template <typename Body, typename Indexes, typename... Types>
struct Closure;

template <typename Body, size_t... indexes, typename... Types>
struct Closure<Body, std::index_sequence<indexes...>, Types...> : Argument<indexes, Types>... {
  Body body;

  explicit Closure(Body given, Parameter<const Types>... values) : body(given) {
    (Argument<indexes, Types>::set(values), ...);
  }

  template <typename... Leading>
  void call(Leading... leading) {
    body(leading..., Argument<indexes, Types>::get()...);
  }

  void submitTo(Kernel &kernel, BlockRunner runBlocks, Runner runThread) {
    const int offsets[] = {
        (pointsToData<Types> ? int((char *)static_cast<Argument<indexes, Types> *>(this) - (char *)this) : -1)..., -1};
    submit(kernel, {runBlocks, runThread, this, sizeof *this, offsets, sizeof...(Types)});
  }
};

template <Schedule schedule, typename Closure>
void runThread(const void *arguments) {
  Closure own = *static_cast<const Closure *>(arguments);
  if constexpr (schedule == Schedule::guardedLoop) {
    Guard guard{Guard::tested};
    own.call(threadIdx, blockIdx, blockDim, gridDim, &guard);
  } else {
    own.call(threadIdx, blockIdx, blockDim, gridDim);
  }
}

// It never returns, since a return after a switch is always mispredicted.
template <typename Closure>
WARPBENCH_KERNEL_CODE void runFiber(const void *arguments) {
  for (;; endThread()) runThread<Schedule::fibers, Closure>(arguments);
}

// Stands where threadIdx would, to choose the body that runs a whole block.
struct WholeBlock {};

template <Schedule schedule, typename Closure>
WARPBENCH_KERNEL_CODE void runBlocks(const void *arguments, unsigned count) {
  Closure given = *static_cast<const Closure *>(arguments);
  const uint3 block = boundedBlockIndex();
  const dim3 size = boundedBlockSize(), grid = gridDim;
  if constexpr (schedule == Schedule::phases) {
    given.call(WholeBlock(), block, size, grid);
  } else {
    const auto run = [&](uint3 index, auto... guard) { Closure(given).call(index, block, size, grid, guard...); };
    forEachRow(block, size, count, [&](Row row) {
      if constexpr (schedule == Schedule::guardedLoop)
        runGuarded(row, run);
      else
        row.forEach<schedule>(row.start, row.end, [&](uint3 index, int) { run(index); });
    });
  }
}

template <Schedule schedule, typename Body, typename... Types>
void launch(Kernel &kernel, Body body, const Types &...values) {
  using Own = Closure<Body, std::index_sequence_for<Types...>, Plain<Types>...>;
  Own closure(body, values...);
  if constexpr (schedule == Schedule::fibers) {
    closure.submitTo(kernel, nullptr, runFiber<Own>);
  } else {
    closure.submitTo(kernel, runBlocks<schedule, Own>, runThread<schedule, Own>);
  }
}

// Takes the arguments of __launch_bounds__.
constexpr unsigned launchBound(unsigned maxThreads = maxBlockThreads, unsigned = 0, unsigned = 0) { return maxThreads; }

template <typename KernelTag>
const char *mangledTag() {
#ifdef __GXX_RTTI
  return typeid(KernelTag *).name() + 1;  // After the P of a pointer.
#else
  return nullptr;
#endif
}

// Naming `countsShared` adds a variable to its kernel's total before the program starts.
template <typename KernelTag>
inline size_t staticSharedBytes = 0;
template <typename KernelTag, int variable, size_t bytes>
inline const bool countsShared = (staticSharedBytes<KernelTag> += bytes, true);

// Chooses between the two bodies of a `__host__ __device__` function that tests __CUDA_ARCH__.
constexpr bool onDevice() { return !__builtin_is_constant_evaluated() && inKernel; }

template <typename Type>
bool registerVariable(Type &variable, bool isManaged) {
  return registerSymbol(&reinterpret_cast<const volatile char &>(variable), sizeof variable, isManaged);
}

}  // namespace warpbench::cpu
