#pragma once

#include <cxxabi.h>
#include <stdlib.h>
#include <string.h>

namespace warpbench::trace {

// "blur<float>" for a text that ends in "_Z4blurIfEvPT_", to be freed. Null if it has no mangled name.
inline char *demangleKernel(const char *symbol) {
  char *name = nullptr;
  // With relocatable code, a static kernel has its file's name in front.
  for (const char *start = symbol; !name && (start = strstr(start, "_Z")); start++)
    name = abi::__cxa_demangle(start, nullptr, nullptr, nullptr);
  if (!name) return nullptr;
  size_t end = strlen(name);
  for (int depth = 0; end > 0 && (depth > 0 || name[end - 1] == ')');) {
    end--;
    depth += (name[end] == ')') - (name[end] == '(');
    if (depth == 0) break;
  }
  name[end] = '\0';
  const size_t start = strncmp(name, "void ", 5) == 0 ? 5 : 0;
  return static_cast<char *>(memmove(name, name + start, end - start + 1));
}

}  // namespace warpbench::trace
