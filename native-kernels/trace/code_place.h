// Says where an instruction is in a way that still holds once the process has ended.
#pragma once

#ifdef __linux__

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdint.h>
#include <stdlib.h>

namespace warpbench::trace {

// False for code that no file holds.
inline bool findInFile(uintptr_t instruction, char (&path)[PATH_MAX], uintptr_t &offset) {
  Dl_info symbol;
  link_map *module = nullptr;
  if (!dladdr1(reinterpret_cast<void *>(instruction), &symbol, reinterpret_cast<void **>(&module), RTLD_DL_LINKMAP))
    return false;
  offset = instruction - module->l_addr;
  return realpath(*module->l_name ? module->l_name : "/proc/self/exe", path) != nullptr;
}

}  // namespace warpbench::trace

#endif
