// The requests about files.
#pragma once

#include <sys/stat.h>
#include <time.h>

#include <filesystem>

#include "streams.h"

namespace warpbench::agent {

namespace fs = std::filesystem;

// Deleted when the agent ends.
inline std::vector<fs::path> temporaries;

// "SIZE:CHANGE-TIME AGE-MS", or nothing for anything but a file. Device and inode may differ between a cluster's nodes.
inline std::string stampOf(const std::string &path) {
  struct stat info;
  if (stat(path.c_str(), &info) != 0 || !S_ISREG(info.st_mode)) return "";
  timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  const timespec &changed = info.st_ctim;
  const long ageMs = (now.tv_sec - changed.tv_sec) * 1000 + (now.tv_nsec - changed.tv_nsec) / 1'000'000;
  return to_string(info.st_size) + ":" + to_string(changed.tv_sec) + "." + to_string(changed.tv_nsec) + " " +
         to_string(ageMs);
}

struct OpenFile {
  int descriptor;
  ~OpenFile() { close(descriptor); }
};

// The file appears once its last part has come. The reply is then its stamp.
inline Message writePart(Fields &request) {
  const std::string path = request.text(), partial = path + ".warpbench-part";
  const uint64_t offset = request.number(), totalBytes = request.number(), mode = request.number();
  const std::string &bytes = request.text();
  if (offset == 0) fs::create_directories(fs::path(path).parent_path());
  {
    const int flags = O_WRONLY | (offset == 0 ? O_CREAT | O_TRUNC : 0);
    const OpenFile file{checked(open(partial.c_str(), flags, mode), path)};
    for (size_t done = 0; done < bytes.size();)
      done += size_t(checked(pwrite(file.descriptor, &bytes[done], bytes.size() - done, off_t(offset + done)), path));
  }
  if (offset + bytes.size() < totalBytes) return {};
  if (fs::is_directory(fs::symlink_status(path))) fs::remove_all(path);
  fs::rename(partial, path);
  return {stampOf(path)};
}

inline Message readPart(Fields &request) {
  const std::string &path = request.text();
  const uint64_t offset = request.number();
  std::string bytes(request.number(), '\0');
  const OpenFile file{checked(open(path.c_str(), O_RDONLY), path)};
  bytes.resize(size_t(checked(pread(file.descriptor, bytes.data(), bytes.size(), off_t(offset)), path)));
  return {bytes};
}

// Each file's path and stamp. Links and hidden entries are left out.
inline Message listFiles(const fs::path &folder) {
  Message found;
  if (!fs::is_directory(folder)) return found;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const std::string path = entry->path();
    if (entry->path().filename().string()[0] == '.' || entry->is_symlink())
      entry.disable_recursion_pending();
    else if (entry->is_regular_file())
      found.insert(found.end(), {path, stampOf(path)});
  }
  return found;
}

inline void makeLink(const fs::path &link, const fs::path &target) {
  if (fs::is_symlink(link) && fs::read_symlink(link) == target) return;
  fs::create_directories(link.parent_path());
  fs::remove(link);
  fs::create_symlink(target, link);
}

}  // namespace warpbench::agent
