// Answers requests on standard input and output. What kernels print goes to standard error.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <utility>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#else
#include <unistd.h>
#endif

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "device.h"

namespace warpbench::lab {

// Reads on a thread of its own, so that the end of the input ends the process even during an endless kernel.
class Inbox {
 public:
  Inbox() {
    std::thread([this] {
      for (Message message; receive(stdin, message);) {
        const std::lock_guard lock(mutex);
        waiting.push_back(std::exchange(message, {}));
        arrived.notify_one();
      }
      _Exit(EXIT_SUCCESS);
    }).detach();
  }

  Message take() {
    std::unique_lock lock(mutex);
    arrived.wait(lock, [this] { return !waiting.empty(); });
    Message message = std::move(waiting.front());
    waiting.pop_front();
    return message;
  }

 private:
  std::mutex mutex;
  std::condition_variable arrived;
  std::deque<Message> waiting;
};

inline device::Copy readCopy(Fields &request) { return {request.number(), request.number(), request.number()}; }

inline Message launch(Fields &request) {
  const size_t repeats = request.number();
  device::Launch launch;
  for (unsigned &size : launch.sizes) size = unsigned(request.number());
  for (size_t count = request.number(); count > 0; count--) launch.resets.push_back(readCopy(request));
  while (!request.empty()) launch.arguments.push_back(request.text().data());
  Message times;
  for (const float elapsedMs : device::launch(launch, repeats)) times.push_back(std::to_string(elapsedMs));
  return times;
}

// Writes over the file where it lies: emptying it first would give up its pages, and makes some systems flush it.
inline bool overwrite(const std::string &path, const std::string &bytes) {
  FILE *file = fopen(path.c_str(), "r+b");
  if (!file) file = fopen(path.c_str(), "wb");
  if (!file) return false;
  const bool isWhole = fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  return fclose(file) == 0 && isWhole;
}

inline Message answer(Fields request) {
  using std::to_string;
  const std::string &command = request.text();
  if (command == "compile") return device::compile(request);
  if (command == "launch") return launch(request);
  if (command == "symbol") return {to_string(device::symbol(request.text()))};
  if (command == "allocate") return {to_string(device::allocate(request.number()))};
  Message reply;
  if (command == "open") {
    device::open();
  } else if (command == "load") {
    const std::string &image = request.text();
    const auto [registers, sharedBytes, maxThreads] = device::load(image, request.text());
    reply = {to_string(registers), to_string(sharedBytes), to_string(maxThreads)};
  } else if (command == "copy") {
    device::copy(readCopy(request));
  } else {
    const device::Address address = request.number();
    if (command == "read") {
      device::read(address, reply.emplace_back(request.number(), '\0'));
      if (!request.empty() && overwrite(request.text(), reply.back())) reply.back().clear();
    } else if (command == "write") {
      device::write(address, request.text());
    } else if (command == "release") {
      device::release(address, request.number());
    } else {
      throw std::runtime_error("unknown request " + command);
    }
  }
  return reply;
}

// A reply's last field is empty, or says what went wrong.
[[noreturn]] inline void serve() {
#ifdef _WIN32
  _setmode(0, _O_BINARY);
  _setmode(1, _O_BINARY);
#endif
#ifdef __GLIBC__
  // Each compile and each frame would otherwise give its memory back, and fault it in again the next time.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  mallopt(M_TOP_PAD, 16 << 20);
#endif
  FILE *const replies = fdopen(dup(1), "wb");
  dup2(2, 1);
  // core/devices/remote/printed-first.ts says why.
  const bool marksReplies = getenv("WARPBENCH_MARKS_REPLIES") != nullptr;
  for (Inbox inbox;;) {
    Message request = inbox.take(), reply;
    try {
      reply = answer(Fields(request));
      reply.emplace_back();
    } catch (const std::exception &error) {
      reply = {error.what()};
    }
    if (marksReplies) putchar(0xff);
    fflush(stdout);
    send(replies, reply);
  }
}

}  // namespace warpbench::lab
