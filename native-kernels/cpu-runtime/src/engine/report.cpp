#include "report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <mutex>
#include <set>

#include "debugger.h"
#include "grid.h"

namespace warpbench::cpu {

SourceLine usersLine(const void *instruction) {
  const auto isUsers = [](const std::string &file) {
    for (const char *part :
         {"/cpu-runtime/", "/usr/include/", "/include/c++/", "/sysdeps/", "/libsanitizer/", "/compiler-rt/"}) {
      if (file.find(part) != std::string::npos) return false;
    }
    // The C library's own debug information names its files from the folder that it was built in.
    return file.rfind("./", 0) != 0;
  };
  for (const SourceLine &found : platform::sourceLines(instruction)) {
    if (isUsers(found.file)) return found;
  }
  return {};
}

SourceLine callersLine(Site otherwise) {
  for (const void *call : platform::callers()) {
    if (const SourceLine found = usersLine(call); found.line > 0) return found;
  }
  return lineOf(otherwise);
}

SourceLine lineOf(const void *instruction, Site otherwise) {
  const SourceLine found = usersLine(instruction);
  return found.line > 0 ? found : callersLine(otherwise);
}

std::string formattedList(const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  const int length = vsnprintf(nullptr, 0, format, again);
  va_end(again);
  std::string text(length > 0 ? size_t(length) : 0, '\0');
  vsnprintf(text.data(), text.size() + 1, format, arguments);
  return text;
}

std::string formatted(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  std::string text = formattedList(format, arguments);
  va_end(arguments);
  return text;
}

std::string coordinates(uint3 index) { return formatted("(%u, %u, %u)", index.x, index.y, index.z); }

void report(const char *severity, const char *code, const SourceLine &where, const std::string &message) {
  struct Reported {
    std::mutex mutex;
    std::set<std::string> keys;
  };
  Reported &reported = lasting<Reported>();
  const std::lock_guard lock(reported.mutex);
  const std::string place = where.line > 0 ? formatted("%s:%d", where.file.c_str(), where.line) : "<unknown>:0";
  if (!reported.keys.insert(place + code).second) return;
  const std::string text = formatted("%s: %s: %s [%s]\n", place.c_str(), severity, message.c_str(), code);
  fflush(stdout);
  fputs(text.c_str(), stderr);
  // `warpbench sanitize` reads this file, where the program's own output cannot be mistaken for a finding.
  const char *path = getenv("WARPBENCH_FINDINGS");
  if (FILE *file = path ? fopen(path, "a") : nullptr) {
    fputs(text.c_str(), file);
    fclose(file);
  }
  if (strcmp(severity, "error") == 0) debugger::errorFound(text);
}

void reportAndExit(const char *code, const SourceLine &where, const std::string &message) {
  // Other cores are likely to find the same thing. They wait here for the end.
  static std::mutex ending;
  ending.lock();
  flushKernelOutput();
  report("error", code, where, message);
  fflush(nullptr);
  _Exit(EXIT_FAILURE);
}

void reportUnsupported(const SourceLine &where, const std::string &feature) {
  reportAndExit("cpu-unsupported", where, "the CPU device does not support " + feature);
}

void refuseAt(Site site, const char *feature) { reportUnsupported(lineOf(site), feature); }

}  // namespace warpbench::cpu
