// A deadlock report speaks of the program's messages and collectives, on every port.
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/catch.hpp"
#include "tests/lib/cxx/jobs.hpp"

namespace tilecast::tests {
namespace {

using Catch::Contains;

/// Too long to be sent before its receive begins.
using Long = std::vector<char>;
constexpr std::size_t long_bytes = 100'000;

void check_report(int cores, const Body& body, const std::vector<std::string>& parts) {
  std::vector<Machine> all = machines();
  all.push_back({.chip = "mesh", .offload = true});
  for (const Machine& machine : all) {
    std::string report;
    try {
      run_job(machine, cores, body);
    } catch (const std::runtime_error& error) {
      report = error.what();
    }
    INFO(machine.name());
    for (const std::string& part : parts) CHECK_THAT(report, Contains(part));
    CHECK_THAT(report, !Contains("flag"));
  }
}

TEST_CASE("a wrong tag is shown from both sides") {
  check_report(
      3,
      [](Team& world) {
        Long data(long_bytes);
        if (world.rank() != 0) return (void)world.recv(data, 0, {.tag = 8});
        Request first = world.async().send(data, 1, {.tag = 7});
        const Request second = world.async().send(data, 2, {.tag = 7});
        first.wait();
      },
      {"core 0 waits in Request::wait (", ") on send (",
       "for core 1 to receive 100000 bytes with tag 7; it has also begun a send of 100000 ",
       "bytes to core 2 with tag 7", "core 2 waits in recv (",
       "for core 0 to send a message with tag 8; core 0's last send to it was with tag 7"});
}

TEST_CASE("a short message that nobody received is shown, though its sender may have gone on") {
  check_report(
      2,
      [](Team& world) {
        int value = 0;
        if (world.rank() == 1) world.send(value, 0, {.tag = 7});
        if (world.rank() == 0) world.recv(value, any_rank, {.tag = 8});
      },
      {"for any core to send a message with tag 8; core 1's last send to it was with tag 7"});
}

TEST_CASE("a message on the wrong team is shown") {
  check_report(2,
               [](Team& world) {
                 Team other = world.split(0);
                 Long data(long_bytes);
                 if (world.rank() == 1) other.send(data, 0, {.tag = 7});
                 if (world.rank() == 0) world.recv(data, 1, {.tag = 7});
               },
               {"core 1's last send to it was with tag 7, on another team"});
}

TEST_CASE("a sendrecv names the half that is not done") {
  check_report(3,
               [](Team& world) {
                 const Long out(long_bytes);
                 Long in(long_bytes);
                 if (world.rank() == 0) world.sendrecv(out, 1, in, 2, {.tag = 5});
                 if (world.rank() == 2) world.send(out, 0, {.tag = 5});
                 world.barrier();
               },
               {") for core 1 to receive 100000 bytes with tag 5\n"});
}

TEST_CASE("a stream between two cores names its peer and its tag") {
  check_report(2,
               [](Team& world) {
                 if (world.rank() == 0) (void)world.open_recv<int>(1, {.tag = 4}).pop();
                 world.barrier();
               },
               {"core 0 waits in pop (", "for core 1 to send a message with tag 4"});
}

TEST_CASE("a collective on one of many teams shows none of the library's messages") {
  check_report(4,
               [](Team& world) {
                 std::vector<Team> teams;
                 for (int i = 0; i < 60; ++i) teams.push_back(world.split(world.rank() % 2));
                 if (world.rank() == 0) teams.front().barrier();
                 world.barrier();
               },
               {") for 1 of its team's cores to come\n"});
}

TEST_CASE("a collective names the members that have not come") {
  check_report(6,
               [](Team& world) {
                 Team half = world.split(world.rank() % 2);
                 int value = 0;
                 if (world.rank() == 4) world.recv(value, 5);
                 half.async().allreduce(std::span(&value, 1), sum).wait();
                 world.barrier();
               },
               {") on allreduce (", "for core 4, which has not come",
                "for cores 0, 2, 4, which have not come"});
}

}  // namespace
}  // namespace tilecast::tests
