// Starts processes, each in a session of its own, and sees to it that none outlives the agent.
#pragma once

#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

#include "streams.h"

namespace warpbench::agent {

struct Process {
  pid_t id;
  int terminal;
};

inline std::map<std::string, Process> processes;

inline void resize(int terminal, Fields &request) {
  const winsize size = {(unsigned short)request.number(), (unsigned short)request.number(), 0, 0};
  ioctl(terminal, TIOCSWINSZ, &size);
}

[[noreturn]] inline void become(Fields &request) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (const int ignored : {SIGPIPE, SIGINT, SIGQUIT}) signal(ignored, SIG_DFL);
  const char *folder = request.text().c_str();
  for (const char *variable : request.list()) putenv(const_cast<char *>(variable));
  std::vector<const char *> words = request.list();
  words.push_back(nullptr);
  if (chdir(folder) != 0) {
    fprintf(stderr, "warpbench: error: cannot enter %s: %s\n", folder, strerror(errno));
  } else {
    execvp(words[0], const_cast<char **>(words.data()));
    fprintf(stderr, "warpbench: error: cannot start %s: %s\n", words[0], strerror(errno));
  }
  _exit(127);
}

// Its input and output are the stream `name`, and its errors `name` with an e. Those of the three that the request
// marks with a t share a terminal instead, whose output is `name` with a t. An o sends errors where output goes.
inline void spawn(Fields &request) {
  const std::string name = request.text(), marks = request.text();
  int terminal = -1, theirs[3], ours[3];
  if (marks.find('t') != std::string::npos) {
    terminal = checked(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC), "terminal");
    checked(unlockpt(terminal), "terminal");
  }
  resize(terminal, request);
  for (int index = 0; index < 3; index++) {
    if (marks.at(index) == 't') {
      theirs[index] = checked(open(ptsname(terminal), O_RDWR | O_NOCTTY | O_CLOEXEC), "terminal");
      ours[index] = index == 0 ? duplicate(terminal) : -1;
    } else if (marks[index] == 'o') {
      theirs[index] = duplicate(theirs[1]);
      ours[index] = -1;
    } else {
      int ends[2];
      checked(pipe2(ends, O_CLOEXEC), "pipe");
      theirs[index] = ends[index != 0];
      ours[index] = ends[index == 0];
    }
  }
  const pid_t id = checked(fork(), "fork");
  if (id == 0) {
    setsid();
    for (int index = 0; index < 3; index++) dup2(theirs[index], index);
    if (terminal >= 0) ioctl(int(marks.find('t')), TIOCSCTTY, 0);
    become(request);
  }
  for (const int descriptor : theirs) close(descriptor);
  processes[name] = {id, terminal};
  addStream(name, ours[1], ours[0]);
  if (ours[2] >= 0) addStream(name + "e", ours[2], -1);
  if (terminal >= 0) addStream(name + "t", duplicate(terminal), -1);
}

// One that has only just been started leads no group yet.
inline void signalGroup(const Process &process, int number) {
  if (kill(-process.id, number) != 0) kill(process.id, number);
}

inline void reap() {
  for (auto entry = processes.begin(); entry != processes.end();) {
    const auto &[name, process] = *entry;
    int status;
    if (waitpid(process.id, &status, WNOHANG) != process.id) {
      ++entry;
      continue;
    }
    kill(-process.id, SIGKILL);
    close(process.terminal);
    for (const char *suffix : {"", "e", "t"})
      if (const auto found = streams.find(name + suffix); found != streams.end()) found->second.drain();
    tell({"exit", name, to_string(WEXITSTATUS(status)), to_string(WIFSIGNALED(status) ? WTERMSIG(status) : 0)});
    entry = processes.erase(entry);
  }
}

// They are asked first, since srun needs a moment to give its job back.
inline void endProcesses() {
  streams.clear();
  for (const auto &[name, process] : processes) signalGroup(process, SIGTERM);
  for (int tries = 0; tries < 250 && !processes.empty(); tries++) {
    usleep(20'000);
    reap();
  }
  for (const auto &[name, process] : processes) signalGroup(process, SIGKILL);
}

}  // namespace warpbench::agent
