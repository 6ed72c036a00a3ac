// subject TASK N: the same as subject.c in C++, with the tasks that only this interface has.
#include <cstdint>
#include <string>
#include <thread>
#include <tilecast/tilecast.hpp>
#include <vector>

extern "C" long known(long rounds);

int main(int /*argc*/, char** argv) {
  const std::string task = argv[1];
  const std::uint64_t n = std::stoul(argv[2]);
  const auto work = [n] {
    volatile double sink = 1;
    for (std::uint64_t i = 0; i < n; ++i) sink = sink * 0.5 + 1;
  };
  return tilecast::run([&](tilecast::Team& world) {
    std::vector<double> values(1);
    const int peer = world.rank() ^ 1;
    if (task == "work") work();
    if (task == "thread") std::thread(work).join();
    if (task == "known") return known(static_cast<long>(n)) == static_cast<long>(3 * n) ? 0 : 1;
    if (task == "flops") world.compute({.flops = n, .bytes = 800});
    for (std::uint64_t i = task == "uneven" ? 0 : n; i < n; ++i) {
      if (i % 4 == static_cast<std::uint64_t>(world.rank())) work();
      world.allreduce(values, tilecast::sum);
    }
    for (std::uint64_t i = task == "talk" ? 0 : n; i < n; ++i) {
      if (peer == 1) world.send(values, peer);
      world.recv(values, peer);
      if (peer == 0) world.send(values, peer);
    }
    return 0;
  });
}
