// The conformance program on the shared-memory port. Its cores are threads, so that the thread
// sanitizer sees them all.
#include <cstdio>

#include "mpb/conformance/conformance.hpp"
#include "tests/mpb/shm/threads.hpp"

int main() {
  const auto print = [](std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stderr);
  };
  for (const int cores : {2, 7}) {
    tilecast::tests::run_on_threads(cores, [&](tilecast::mpb::shm::Port& port) {
      tilecast::mpb::conformance::check(port, print);
    });
  }
}
