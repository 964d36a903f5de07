// What recording needs from the operating system.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <string>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif
#endif

namespace warpbench::trace {

// `mapPart` lengthens a file with zeros and maps them, for as long as the process lives. Null if it cannot.
// No descriptor is kept, since a program may close those that it does not know.

#ifdef _WIN32

inline uint32_t processId() { return GetCurrentProcessId(); }
inline uint32_t threadId() { return GetCurrentThreadId(); }
inline void inForkedChild(void (*)()) {}

inline char *mapPart(const std::string &path, size_t offset, size_t bytes) {
  const HANDLE file = CreateFileA(path.c_str(), GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                  nullptr, OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE) return nullptr;
  const HANDLE mapping = CreateFileMappingA(file, nullptr, PAGE_READWRITE, 0, DWORD(offset + bytes), nullptr);
  CloseHandle(file);
  if (!mapping) return nullptr;
  void *start = MapViewOfFile(mapping, FILE_MAP_WRITE, 0, DWORD(offset), bytes);
  CloseHandle(mapping);
  return static_cast<char *>(start);
}

#else

inline uint32_t processId() { return uint32_t(getpid()); }
inline void inForkedChild(void (*action)()) { pthread_atfork(nullptr, nullptr, action); }

inline uint32_t threadId() {
#ifdef __linux__
  return uint32_t(syscall(SYS_gettid));
#else
  return pthread_mach_thread_np(pthread_self());
#endif
}

inline char *mapPart(const std::string &path, size_t offset, size_t bytes) {
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0) return nullptr;
  // With a hole in place of real zeros, a full disk would crash the program.
  const std::string zeros(bytes, '\0');
  const bool hasRoom = pwrite(file, zeros.data(), bytes, off_t(offset)) == ssize_t(bytes);
  void *start = hasRoom ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, off_t(offset)) : MAP_FAILED;
  close(file);
  return start == MAP_FAILED ? nullptr : static_cast<char *>(start);
}

#endif

}  // namespace warpbench::trace
