// Carries the pipes, terminals and sockets of many processes over one connection.
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <map>
#include <system_error>

#include "../lab-host/src/messages.h"

namespace warpbench::agent {

using lab::Fields;
using lab::Message;
using std::to_string;

inline void tell(const Message &message) { lab::send(stdout, message); }

template <typename Number>
Number checked(Number result, const std::string &subject) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), subject);
  return result;
}

inline int duplicate(int descriptor) { return checked(fcntl(descriptor, F_DUPFD_CLOEXEC, 3), "dup"); }

// Each side says how much it has taken, so that a slow reader holds up only its own stream.
class Stream {
 public:
  // Takes both descriptors over. Either may be -1.
  Stream(std::string name, int source, int sink) : name(std::move(name)), source(source), sink(sink) {
    for (const int descriptor : {source, sink}) fcntl(descriptor, F_SETFL, O_NONBLOCK);
  }
  Stream(const Stream &) = delete;
  ~Stream() {
    close(source);
    close(sink);
  }

  void queue(const std::string &bytes) { unwritten += bytes; }
  void endInput() { isEnding = true; }
  void acknowledge(size_t bytes) { untaken -= bytes; }
  // The writer has ended. A process that it left behind could hold the other end open for ever.
  void drain() { isDraining = true; }

  void watch(std::vector<pollfd> &watched) const {
    if (source >= 0 && untaken < windowBytes) watched.push_back({source, POLLIN, 0});
    if (sink >= 0 && !unwritten.empty()) watched.push_back({sink, POLLOUT, 0});
  }

  // Moves what can be moved without waiting. False once there will be nothing more.
  bool pump() {
    writeSome();
    while (source >= 0 && untaken < windowBytes && readSome()) {
    }
    return source >= 0 || (sink >= 0 && !isDraining);
  }

 private:
  static constexpr size_t windowBytes = 4 << 20;
  const std::string name;
  int source, sink;
  std::string unwritten;
  size_t untaken = 0;
  bool isEnding = false, isDraining = false;

  void writeSome() {
    if (!unwritten.empty()) {
      const ssize_t count = write(sink, unwritten.data(), unwritten.size());
      if (count < 0 && errno == EAGAIN) return;
      const size_t taken = count < 0 ? unwritten.size() : size_t(count);
      unwritten.erase(0, taken);
      tell({"took", name, to_string(taken)});
    }
    if (!isEnding || !unwritten.empty() || sink < 0) return;
    shutdown(sink, SHUT_WR);
    close(sink);
    sink = -1;
  }

  bool readSome() {
    char buffer[1 << 16];
    const ssize_t count = read(source, buffer, sizeof buffer);
    if (count > 0) {
      untaken += size_t(count);
      tell({"data", name, std::string(buffer, size_t(count))});
    } else if (count == 0 || errno != EAGAIN || isDraining) {
      close(source);
      source = -1;
      tell({"end", name});
    }
    return count > 0;
  }
};

// In this order a process's errors come before the output that it wrote after them.
inline std::map<std::string, Stream, std::greater<>> streams;

inline void addStream(const std::string &name, int source, int sink) { streams.try_emplace(name, name, source, sink); }

}  // namespace warpbench::agent
