#pragma once

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <string>

// What all who supervise a process need.
namespace stridecheck {

/// For a process just forked from `parent`: it will not outlive it, nor leave a core file.
inline void become_expendable(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  const rlimit no_core_files{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_files);
}

/// LLVM's OpenMP, which LibTorch brings, keeps a file for each process in /dev/shm. Only its exit
/// handler removes that, so this is for a process that ends without running those.
inline void clean_up_after(pid_t pid) {
  shm_unlink(fmt::format("/__KMP_REGISTERED_LIB_{}_{}", pid, getuid()).c_str());
}

inline int64_t resident_bytes_of(pid_t pid) {
  int64_t mapped_pages = 0;
  int64_t resident_pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", pid)) >> mapped_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

/// A status from waitpid, in words.
inline std::string describe_exit(int status) {
  if (WIFSIGNALED(status))
    return fmt::format("signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
  return fmt::format("exited with status {}", WEXITSTATUS(status));
}

inline std::string describe_hoarding(int64_t limit) {
  return fmt::format("used more than {} MiB", limit >> 20);
}

inline constexpr const char* kNoAnswer = "no answer within the time limit";

}  // namespace stridecheck
