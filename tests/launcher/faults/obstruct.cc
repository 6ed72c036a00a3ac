// Runs a command on a host that refuses some system calls, as containers do:
//   obstruct CALL[,CALL]... EPERM|ENOSYS|ENOMEM|ENOSPC COMMAND [ARG]...
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstring>

namespace {

struct Named {
  const char* name;
  unsigned number;
};

constexpr std::array<Named, 5> calls = {{{"io_uring_setup", SYS_io_uring_setup},
                                         {"io_uring_enter", SYS_io_uring_enter},
                                         {"process_vm_readv", SYS_process_vm_readv},
                                         {"fallocate", SYS_fallocate},
                                         {"madvise", SYS_madvise}}};
constexpr std::array<Named, 4> errors = {
    {{"EPERM", EPERM}, {"ENOSYS", ENOSYS}, {"ENOMEM", ENOMEM}, {"ENOSPC", ENOSPC}}};

/// True if the call fails so from now on. Filters add up.
bool refuse(unsigned call, unsigned error) {
  std::array<sock_filter, 4> steps = {
      {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
       BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
       BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
       BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog filter = {.len = steps.size(), .filter = steps.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

}  // namespace

int main(int argc, char** argv) {
  int refused = 0;
  for (const Named& error : errors) {
    if (argc < 4 || std::strcmp(argv[2], error.name) != 0) continue;
    for (const Named& call : calls) {
      if (std::strstr(argv[1], call.name) != nullptr && refuse(call.number, error.number))
        ++refused;
    }
  }
  if (refused > 0) execvp(argv[3], argv + 3);
  std::perror("obstruct");
  return 99;
}
