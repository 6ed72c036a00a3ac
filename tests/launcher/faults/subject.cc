// The program that the tests of faults launch. Its first argument chooses how it behaves.
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "tilecast/tilecast.hpp"

namespace {

using tilecast::Team;
using Words = std::vector<std::string>;

/// Tells the test where a core is, by a file that holds its process id.
void announce(const Team& world) {
  const std::string name = "pid." + std::to_string(world.rank());
  if (std::FILE* const file = std::fopen(("." + name).c_str(), "w")) {
    std::fprintf(file, "%d\n", getpid());
    std::fclose(file);
    std::rename(("." + name).c_str(), name.c_str());
  }
}

void sum_ranks(Team& world) {
  const int sum = world.allreduce(world.rank(), tilecast::sum);
  if (sum != world.size() * (world.size() - 1) / 2) throw std::logic_error("a wrong sum");
}

/// sums ROUNDS
void sums(Team& world, const Words& words) {
  for (int round = std::stoi(words.at(0)); round > 0; --round) sum_ranks(world);
  if (world.rank() == 0) std::cout << world.size() << " cores agree\n";
}

void forever(Team& world, const Words& /*words*/) {
  world.barrier();
  announce(world);
  while (true) sum_ranks(world);
}

void die(const std::string& how) {
  if (how == "crash") std::raise(SIGSEGV);
  if (how == "throw") throw std::runtime_error("out of cheese");
  std::exit(std::stoi(how));
}

/// die crash|throw|STATUS before|collective|lock: core 1 does, while the others need it.
void die_when_needed(Team& world, const Words& words) {
  const bool locking = words.at(1) == "lock";
  if (locking && world.rank() == 1) world.lock_of(0).lock();
  world.barrier();
  if (world.rank() == 1) die(words.at(0));
  if (locking) world.lock_of(0).lock();
  sum_ranks(world);
}

/// Core 0 waits for a message from core 1, which has gone, while core 2 is busy for ever.
void abandon(Team& world, const Words& /*words*/) {
  std::array<int, 1> message{};
  if (world.rank() == 0) world.recv(message, 1);
  if (world.rank() == 2) pause();
}

/// All but core 0, which receives, wait in a barrier. With `busy`, core 0 computes instead.
void stuck(Team& world, const Words& words) {
  std::array<int, 1> message{};
  std::printf("core %d got here\n", world.rank());
  if (world.rank() == 0 && !words.empty()) pause();
  if (world.rank() == 0) world.recv(message, 1);
  world.barrier();
}

/// Prints the most time that a core spent on a CPU, in ms, while core 0 slept for 500.
void dawdle(Team& world, const Words& /*words*/) {
  world.barrier();
  const std::clock_t before = std::clock();
  if (world.rank() == 0) std::this_thread::sleep_for(std::chrono::milliseconds(500));
  world.barrier();
  const long most = world.allreduce((std::clock() - before) * 1000 / CLOCKS_PER_SEC, tilecast::max);
  if (world.rank() == 0) std::cout << most << '\n';
}

/// Lines of one letter for each core, in pieces: 20 of 30 letters, then one of 100,000, and at last
/// 5 letters with no newline.
void pieces(Team& world, const Words& /*words*/) {
  const auto write = [&world](std::size_t letters, const char* end) {
    std::cout << std::string(letters, static_cast<char>('a' + world.rank())) << end << std::flush;
    world.barrier();
  };
  for (int line = 0; line < 20; ++line) {
    for (const char* end : {"", "", "\n"}) write(10, end);
  }
  for (const char* end : {"", "\n"}) write(50'000, end);
  write(5, "");
}

void chatter(Team& world, const Words& /*words*/) {
  announce(world);
  for (;; world.barrier()) std::cout << std::string(999, 'x') << '\n';
}

/// Core 0 copies its input slowly. The others must find none.
void copy_input(Team& world, const Words& /*words*/) {
  if (world.rank() != 0 && std::getchar() != EOF) throw std::logic_error("a second core has input");
  world.barrier();
  std::vector<char> block(500'000);
  while (const std::size_t length = std::fread(block.data(), 1, block.size(), stdin)) {
    std::fwrite(block.data(), 1, length, stdout);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

void echo(Team& world, const Words& words) {
  for (const std::string& word : words) {
    if (world.rank() == 0) std::cout << '<' << word << ">\n";
  }
}

void deep_stack(Team& world, const Words& /*words*/) {
  std::array<char, std::size_t{24} << 20> array;
  array.fill(1);
  world.broadcast(std::span(array).first(64), 0);
}

void mpb_size(Team& world, const Words& /*words*/) {
  if (world.rank() == 0) std::cout << world.mpb_available() << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)(Team&, const Words&)> behaviours = {
      {"sums", sums},       {"forever", forever},   {"die", die_when_needed},
      {"abandon", abandon}, {"stuck", stuck},       {"dawdle", dawdle},
      {"pieces", pieces},   {"chatter", chatter},   {"copy-input", copy_input},
      {"echo", echo},       {"mpb-size", mpb_size}, {"deep-stack", deep_stack}};
  if (argc < 2) return 2;
  const Words words(argv + 2, argv + argc);

  const char* const core = std::getenv("TILECAST_CORE");
  if (words.size() == 2 && words[1] == "before" && core != nullptr && std::string(core) == "1") {
    die(words[0]);
  }
  return tilecast::run([&](Team& world) { behaviours.at(argv[1])(world, words); });
}
