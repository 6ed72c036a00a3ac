// What --shared-heap costs a program's own work. Run it on one core, with and without the option.
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "tilecast/tilecast.hpp"

namespace {

/// Prints the least time of three runs.
template <class Work>
void report(const char* name, std::size_t mib, Work work) {
  auto least = std::chrono::duration<double, std::milli>::max();
  for (int run = 0; run < 3; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - start);
  }
  std::printf("%-28s %4zu MiB %9.2f ms\n", name, mib, least.count());
}

void keep(const void* data) { asm volatile("" : : "r"(data) : "memory"); }

void measure(std::size_t mib) {
  const std::size_t count = (mib << 20U) / sizeof(std::uint64_t);
  report("allocate, fill and free", mib,
         [count] { keep(std::vector<std::uint64_t>(count, 1).data()); });

  std::vector<std::uint64_t> table(count, 1);
  report("4 million random updates", mib, [&] {
    std::uint64_t state = 1;
    for (int update = 0; update < 4'000'000; ++update) {
      state = state * 6364136223846793005 + 1442695040888963407;
      ++table[(state >> 32U) % count];
    }
    keep(table.data());
  });
  report("fork", mib, [] {
    if (fork() == 0) _exit(EXIT_SUCCESS);
    wait(nullptr);
  });
}

}  // namespace

int main() {
  return tilecast::run([](tilecast::Team& /*world*/) {
    measure(16);
    measure(256);
  });
}
