// Warpbench's end on a remote machine, built there by its own compiler. It does what a shell cannot: carries many
// streams over one connection or one Slurm job, makes terminals, and listens for frames. It decides nothing, and ends
// with all that it started when its input ends or falls silent. core/devices/remote/agent.ts is the other end.
#include <sys/un.h>

#include "files.h"
#include "processes.h"

namespace warpbench::agent {
namespace {

// The other end says something every few seconds.
constexpr unsigned silenceSeconds = 60;

volatile sig_atomic_t isStopping = 0;
std::map<std::string, int> listeners;

// A Unix socket in a private folder. Each connection to it becomes a stream.
std::string listenAs(const std::string &name) {
  char folder[] = "/tmp/warpbench-XXXXXX";
  checked(mkdtemp(folder) ? 0 : -1, "/tmp");
  temporaries.emplace_back(folder);
  sockaddr_un address = {};
  address.sun_family = AF_UNIX;
  snprintf(address.sun_path, sizeof address.sun_path, "%s/socket", folder);
  const int listener = checked(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), "socket");
  checked(bind(listener, reinterpret_cast<const sockaddr *>(&address), sizeof address), address.sun_path);
  checked(listen(listener, SOMAXCONN), address.sun_path);
  listeners[name] = listener;
  return address.sun_path;
}

void acceptAll() {
  static unsigned long accepted = 0;
  for (const auto &[name, listener] : listeners) {
    const int connection = accept4(listener, nullptr, nullptr, SOCK_CLOEXEC);
    if (connection < 0) continue;
    const std::string stream = "c" + to_string(accepted++);
    addStream(stream, connection, duplicate(connection));
    tell({"accept", name, stream});
  }
}

Message answer(Fields &request) {
  const std::string &command = request.text();
  if (command == "write") return writePart(request);
  if (command == "read") return readPart(request);
  if (command == "list") return listFiles(request.text());
  if (command == "listen") return {listenAs(request.text())};
  if (command == "spawn") spawn(request);
  Message reply;
  while (!request.empty()) {
    const std::string &path = request.text();
    if (command == "stat")
      reply.push_back(stampOf(path));
    else if (command == "folder")
      fs::create_directories(path);
    else if (command == "temporary")
      temporaries.emplace_back(path);
    else if (command == "remove")
      fs::remove_all(path);
    else if (command == "link")
      makeLink(path, request.text());
    else if (command != "spawn")
      throw std::runtime_error("unknown request " + command);
  }
  return reply;
}

// Only a "call" has a reply, whose last field is empty or says what went wrong.
void handle(Fields request) {
  const std::string &kind = request.text();
  if (kind == "ping") return;
  if (kind == "call") {
    try {
      Message reply = answer(request);
      reply.insert(reply.begin(), "reply");
      reply.emplace_back();
      return tell(reply);
    } catch (const std::exception &error) {
      return tell({"reply", error.what()});
    }
  }
  const std::string &name = request.text();
  if (const auto found = processes.find(name); found != processes.end()) {
    if (kind == "signal") signalGroup(found->second, int(request.number()));
    if (kind == "resize") resize(found->second.terminal, request);
  }
  if (const auto found = streams.find(name); found != streams.end()) {
    if (kind == "data") found->second.queue(request.text());
    if (kind == "end") found->second.endInput();
    if (kind == "took") found->second.acknowledge(request.number());
    if (kind == "drop") streams.erase(found);
  }
}

void serve() {
  sigset_t childEnded, whileWaiting;
  sigemptyset(&childEnded);
  sigaddset(&childEnded, SIGCHLD);
  sigprocmask(SIG_BLOCK, &childEnded, &whileWaiting);
  sigdelset(&whileWaiting, SIGCHLD);
  alarm(silenceSeconds);
  for (Message request; !isStopping;) {
    std::vector<pollfd> watched = {{STDIN_FILENO, POLLIN, 0}};
    for (const auto &[name, listener] : listeners) watched.push_back({listener, POLLIN, 0});
    for (const auto &[name, stream] : streams) stream.watch(watched);
    ppoll(watched.data(), watched.size(), nullptr, &whileWaiting);
    if (isStopping) return;
    if (watched[0].revents) {
      if (!lab::receive(stdin, request)) return;
      handle(Fields(request));
      alarm(silenceSeconds);
    }
    reap();
    acceptAll();
    for (auto entry = streams.begin(); entry != streams.end();)
      entry = entry->second.pump() ? std::next(entry) : streams.erase(entry);
  }
}

void catchSignals() {
  // Without SA_RESTART, so that a read or write that is stuck gives up.
  struct sigaction action = {};
  action.sa_handler = [](int number) { isStopping = isStopping || number != SIGCHLD; };
  for (const int number : {SIGCHLD, SIGALRM, SIGHUP, SIGTERM, SIGINT}) sigaction(number, &action, nullptr);
  signal(SIGPIPE, SIG_IGN);
}

}  // namespace
}  // namespace warpbench::agent

int main(int, char **words) {
  using namespace warpbench::agent;
  // Input that waited in a buffer would be hidden from poll.
  setvbuf(stdin, nullptr, _IONBF, 0);
  catchSignals();
  // Whatever came before this line was printed by a login script.
  fputs("\nWARPBENCH-AGENT\n", stdout);
  const auto variable = [](const char *name) { return getenv(name) ? getenv(name) : ""; };
  tell({"hello", words[0], variable("SLURM_JOB_ID"), variable("SLURMD_NODENAME")});
  serve();
  close(STDOUT_FILENO);
  endProcesses();
  std::error_code ignored;
  for (const fs::path &path : temporaries) fs::remove_all(path, ignored);
}
