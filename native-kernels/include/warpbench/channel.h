// The program's end of the connection to Warpbench. core/frames/wire.ts is the other.
#pragma once

#include <errno.h>
#include <stdlib.h>
#ifdef _WIN32
#include <io.h>
#else
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>
#endif

#include "image.h"

namespace warpbench {
namespace detail {

struct Message {
  enum Kind : int32_t { receipt, key, press, release, move } kind;
  int32_t code, x, y;
};

class Channel {
 public:
  // What the last receipt said.
  bool hasWindow = false, stop = false;

  static Channel &instance() {
    static Channel channel;
    return channel;
  }

  bool isConnected() const { return stream != nullptr; }

  // Waits until the frame has been taken.
  bool send(const Image &image) {
    if (!stream) return saveImage(image);
    lock(true);
    const size_t nameBytes = strnlen(image.name, 255);
    const uint32_t sizes[2] = {(uint32_t)image.width, (uint32_t)image.height};
    const uint8_t format[4] = {(uint8_t)image.channels, (uint8_t)image.element, image.flags, (uint8_t)nameBytes};
    fputs("WBF1", stream);
    fwrite(sizes, sizeof sizes, 1, stream);
    fwrite(format, sizeof format, 1, stream);
    if (image.flags & hasDepth) fwrite(&image.depth, sizeof image.depth, 1, stream);
    fwrite(image.name, 1, nameBytes, stream);
    if (image.strideBytes() == image.rowBytes()) {
      fwrite(image.pixels, image.rowBytes(), image.rows(), stream);
    } else {
      for (size_t y = 0; y < image.rows(); y++) fwrite(image.row(y), image.rowBytes(), 1, stream);
    }
    fflush(stream);
    Message message;
    bool connected;
    while ((connected = receive(message)) && message.kind != Message::receipt) {
      if (queued - taken < queueLength) queue[queued++ % queueLength] = message;
    }
    hasWindow = connected && message.code != 0;
    stop = !connected || message.x != 0;
    lock(false);
    return connected;
  }

  // Input that arrived with the frames so far.
  bool takeInput(Message &message) {
    if (taken == queued) return false;
    message = queue[taken++ % queueLength];
    return true;
  }

  // False once nobody is left to give any.
  bool waitForInput(Message &message) { return takeInput(message) || (hasWindow && receive(message)); }

 private:
  static constexpr unsigned queueLength = 256;
  FILE *stream = nullptr;
  Message queue[queueLength];
  unsigned queued = 0, taken = 0;

  Channel() {
    const char *address = getenv("WARPBENCH_FRAMES");
    if (address && *address) stream = open(address);
  }

  bool receive(Message &message) {
    for (size_t filled = 0; filled < sizeof message;) {
      const long count = readSome((char *)&message + filled, sizeof message - filled);
      if (count > 0) {
        filled += (size_t)count;
      } else if (count == 0 || errno != EINTR) {
        return false;
      }
    }
    return true;
  }

#ifdef _WIN32
  static FILE *open(const char *address) { return fopen(address, "r+b"); }
  long readSome(void *buffer, size_t bytes) { return _read(_fileno(stream), buffer, (unsigned)bytes); }
  void lock(bool on) { on ? _lock_file(stream) : _unlock_file(stream); }
#else
  int replies = -1;

  // On another machine the address is a named pipe, NAME.out, and replies come through NAME.in.
  FILE *openPipes(const char *address, int nameBytes) {
    char other[256];
    snprintf(other, sizeof other, "%.*s.in", nameBytes, address);
    FILE *const input = fopen(other, "rb");
    if (!input) return nullptr;
    replies = fileno(input);
    return fopen(address, "wb");
  }

  FILE *open(const char *address) {
    const char *const suffix = strrchr(address, '.');
    if (suffix && strcmp(suffix, ".out") == 0) return openPipes(address, (int)(suffix - address));
    sockaddr_un name = {};
    name.sun_family = AF_UNIX;
    strncpy(name.sun_path, address, sizeof name.sun_path - 1);
    const int descriptor = socket(AF_UNIX, SOCK_STREAM, 0);
    if (connect(descriptor, (const sockaddr *)&name, sizeof name) == 0) return fdopen(replies = descriptor, "wb");
    close(descriptor);
    return nullptr;
  }
  long readSome(void *buffer, size_t bytes) { return (long)read(replies, buffer, bytes); }
  // A program and the programs that it starts all share one named pipe.
  void lock(bool on) {
    if (on) flockfile(stream);
    while (lockf(fileno(stream), on ? F_LOCK : F_ULOCK, 0) != 0 && errno == EINTR) {
    }
    if (!on) funlockfile(stream);
  }
#endif
};

}  // namespace detail
}  // namespace warpbench
