// Loops that poll, for `tilecast run`. Only a process with one thread can prove its loop endless.
//
//   polls endless    each of 8 cores polls or waits in another way, for ever
//   polls deadline   core 0 polls for 7 s, and then signals the others
//   polls computes   core 0 polls once and computes for 2 s, and then signals the others
//   polls prover     the proof alone, on loops with and without an exit
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <ctime>
#include <memory>
#include <string_view>
#include <thread>

#include "base/host/loop_prover.hpp"
#include "tests/lib/cxx/jobs.hpp"

namespace tilecast::tests {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

void endless(Team& world) {
  Flag flag = world.flag();
  const Shared<int> words = world.share<int>(1);
  Lock lock = world.lock_of(7);
  if (world.rank() == 7) lock.lock();
  world.barrier();
  int word = 0;
  switch (world.rank()) {
    case 0:
      while (!flag.test()) world.compute(100);
      break;
    case 1:
      for (Request request = world.async().recv(word, 0, {.tag = 4}); !request.test();) continue;
      break;
    case 2:
      while (!lock.try_lock()) continue;
      break;
    case 3:
      while (!world.try_probe(1, {.tag = 5})) continue;
      break;
    case 4:
      while (words.fetch_add(0, 0, 0) == 0) continue;
      break;
    case 5:
      while (!flag.test() && words.fetch_or(0, 0, 0) == 0) continue;
      break;
    case 6: {
      // With a request under way, the library itself polls the lock.
      const Request request = world.async().recv(word, 0);
      lock.lock();
      break;
    }
    default:
      flag.wait();
  }
}

void signal_late(Team& world, bool computes) {
  Flag flag = world.flag();
  if (world.rank() == 0) {
    const Clock::time_point deadline = Clock::now() + 7s;
    while (!flag.test() && !computes && Clock::now() < deadline) continue;
    if (computes) std::this_thread::sleep_for(2s);
    for (int rank = 1; rank < world.size(); ++rank) flag.signal(rank);
  } else {
    while (!flag.test()) continue;
  }
}

using Verdict = base::LoopProver::Verdict;

/// Stands for the library: its poll succeeds when there is a verdict.
struct Library {
  [[gnu::noinline]] bool poll() {
    verdict = prover.program_pauses();
    prover.program_resumes();
    return verdict != Verdict::open;
  }

  base::LoopProver prover;
  Verdict verdict = Verdict::open;
};

template <class GoesOn>
bool proved_endless(GoesOn goes_on) {
  const auto library = std::make_unique<Library>();
  while (!library->poll() && goes_on()) continue;
  expect(library->verdict != Verdict::open);
  return library->verdict == Verdict::endless;
}

void prover() {
  expect(proved_endless([] { return true; }));
  expect(proved_endless([turn = 0]() mutable { return (turn = (turn + 1) % 7) >= 0; }));
  expect(!proved_endless([left = 1'000'000]() mutable { return --left > 0; }));
  const auto on_heap = std::make_unique<volatile int>(1'000'000);
  expect(!proved_endless([&] {
    *on_heap = *on_heap - 1;
    return *on_heap > 0;
  }));
  static thread_local volatile int of_thread = 1'000'000;  // Near tilecast-count's counters.
  expect(!proved_endless([] {
    of_thread = of_thread - 1;
    return of_thread > 0;
  }));
  const Clock::time_point deadline = Clock::now() + 1h;
  expect(!proved_endless([&] { return Clock::now() < deadline; }));
  expect(!proved_endless([end = std::time(nullptr) + 3600] { return std::time(nullptr) < end; }));
  expect(!proved_endless([] { return access("stop", F_OK) != 0; }));

  static_cast<void>(std::signal(SIGALRM, [](int /*signal*/) {}));
  expect(!proved_endless([] { return true; }));
  static_cast<void>(std::signal(SIGALRM, SIG_DFL));
  expect(proved_endless([] { return true; }));
  std::thread(pause).detach();
  expect(!proved_endless([] { return true; }));
}

}  // namespace
}  // namespace tilecast::tests

int main(int argc, char** argv) {
  const std::string_view mode = argc == 2 ? argv[1] : "";
  if (mode == "prover") return tilecast::tests::prover(), 0;
  return tilecast::run([mode](tilecast::Team& world) {
    if (mode == "endless") return tilecast::tests::endless(world);
    tilecast::tests::signal_late(world, mode == "computes");
  });
}
