// Messages between threads, with mailboxes in the MPB and in remote memory.
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "tests/catch.hpp"
#include "tests/mpb/shm/threads.hpp"
#include "tests/rma/messages/stress.hpp"

namespace tilecast::tests {
namespace {

using Port = mpb::shm::Port;

/// MPB sizes. A `medium` one has mailboxes of a few lines.
enum MpbBytes : std::uint32_t { small = 8 << 10, medium = 32 << 10, large = 1 << 20 };

void on_endpoints(int cores, std::uint32_t mpb_bytes, void (*body)(Endpoint<Port>&)) {
  const auto core = [body](Port& port) {
    Endpoint endpoint(port);
    body(endpoint);
    endpoint.barrier();
  };
  run_on_threads(cores, core, mpb_bytes);
}

TEST_CASE("an MPB of 8 KiB gives up three lines, and no MPB more than a quarter") {
  for (const int cores : {1, 2, 48, 64, 1024, 16384}) {
    mpb::Chip chip;
    chip.cores = cores;
    CHECK(rma::Messenger<Port>::reserved_bytes(chip) == 96);
    chip.line_bytes = 64;
    for (chip.mpb_bytes = 2048; chip.mpb_bytes <= 1 << 30; chip.mpb_bytes *= 2) {
      CHECK(rma::Messenger<Port>::reserved_bytes(chip) <= chip.mpb_bytes / 4 + 3 * 64);
    }
  }
}

TEST_CASE("the mailboxes fit the reserved part of remote memory") {
  mpb::Chip chip;
  chip.line_bytes = GENERATE(32U, 64U);
  chip.capabilities.posted_writes = GENERATE(false, true);
  for (const int cores : {1, 2, 48, 129, 480, 1025, 16384}) {
    chip.cores = cores;
    const rma::messages::MessageLayout layout(chip);
    CHECK(layout.count(0, cores).offset <= layout.mailbox(0, 0).offset);
    CHECK(layout.mailbox(0, cores).offset <= chip.reserved_remote_bytes());
    CHECK(layout.cells() >= 4);
  }
}

TEST_CASE("seeded traffic arrives whole and in order") {
  const auto mpb_bytes = GENERATE(small, medium, large);
  const int cores = GENERATE(1, 2, 5);
  const auto [setup, longest] = GENERATE(table<Setup, std::size_t>({
      {Setup{}, 100'000},
      {{.synchronous = true, .lent_lines = 1}, 3000},
      {{.first_count = mpb::FlagValue{0} - 5, .lent_lines = 0}, 1000},
  }));
  CAPTURE(mpb_bytes, cores, longest);
  const auto core = [setup = setup, longest = longest](Port& port) {
    Stress(port, setup, Catch::rngSeed() + port.chip().cores, longest).run(40);
  };
  CHECK_NOTHROW(run_on_threads(cores, core, mpb_bytes));
}

TEST_CASE("a send that nobody wants yet holds up no other") {
  CHECK_NOTHROW(on_endpoints(3, GENERATE(small, large), [](Endpoint<Port>& endpoint) {
    const Bytes sent = payload(1, 50'000);
    Bytes got(sent.size());
    std::array<rma::MessageOp, 3> sends;
    if (endpoint.core() == 0) {
      endpoint->start_send(sends[0], {.core = 1}, sent);
      endpoint->start_send(sends[1], {.core = 2, .tag = 1}, sent);
      endpoint->start_send(sends[2], {.core = 2, .tag = 2}, sent);
    }
    if (endpoint.core() == 2) endpoint->receive({.core = 0, .tag = 2}, got);
    endpoint.barrier();
    if (endpoint.core() == 0) {
      for (rma::MessageOp& send : sends) endpoint.wait(send);
    } else {
      endpoint->receive({.core = 0, .tag = endpoint.core() - 1}, got);
      expect(got == sent, "garbled");
    }
  }));
}

TEST_CASE("a synchronous send is not done before its receive has begun") {
  CHECK_NOTHROW(on_endpoints(2, large, [](Endpoint<Port>& endpoint) {
    const rma::Envelope peer{.core = 1 - endpoint.core(), .synchronous = endpoint.core() == 0};
    rma::MessageOp send;
    if (endpoint.core() == 0) endpoint->start_send(send, peer, {});
    if (endpoint.core() == 1) endpoint.probe(peer, /*waits=*/true);
    endpoint.barrier();
    expect(!send.done, "done too early");
    endpoint.barrier();
    endpoint.core() == 0 ? endpoint.wait(send) : endpoint->receive(peer, {});
  }));
}

TEST_CASE("a probe reports a message and leaves it") {
  CHECK_NOTHROW(on_endpoints(2, GENERATE(small, large), [](Endpoint<Port>& endpoint) {
    for (const std::size_t bytes : {0, 8, 100'000}) {
      Bytes data = payload(bytes, endpoint.core() == 0 ? bytes : 0);
      rma::MessageOp send;
      expect(endpoint.probe({.core = rma::any_core}).core < 0, "found before it was sent");
      endpoint.barrier();
      if (endpoint.core() == 0) endpoint->start_send(send, {.core = 1, .tag = 7}, data);
      endpoint.poll();
      endpoint.barrier();
      if (endpoint.core() == 0) {
        endpoint.wait(send);
        continue;
      }
      expect(endpoint.probe({.core = 0, .tag = 6}).core < 0, "found under another tag");
      const rma::Arrival found = endpoint.probe({.core = rma::any_core, .tag = rma::any_tag});
      expect(found.core == 0 && found.tag == 7 && found.bytes == bytes, "misreported");
      data.resize(bytes);
      endpoint->receive({.core = 0, .tag = 7}, data);
      expect(data == payload(bytes, bytes), "garbled");
    }
  }));
}

TEST_CASE("a send can be cancelled until it enters the mailbox") {
  CHECK_NOTHROW(on_endpoints(2, GENERATE(small, large), [](Endpoint<Port>& endpoint) {
    constexpr int count = 100;  // More than any mailbox has cells.
    std::vector<rma::MessageOp> sends(count);
    if (endpoint.core() == 0) {
      for (int tag = 0; tag < count; ++tag) {
        endpoint->start_send(sends[tag], {.core = 1, .tag = tag, .synchronous = true}, {});
      }
      expect(!endpoint->cancel(sends[0]) && endpoint->cancel(sends[count - 2]), "wrong send");
    }
    endpoint.barrier();
    for (int tag = 0; tag < count; ++tag) {
      if (endpoint.core() == 0) endpoint.wait(sends[tag]);
      if (endpoint.core() == 0 || tag == count - 2) continue;
      expect(endpoint->receive({.core = 0, .tag = rma::any_tag}, {}).tag == tag, "wrong message");
    }
  }));
}

TEST_CASE("a long message arrives whichever buffers lie in remote memory") {
  static constexpr std::size_t bytes = 100'001;
  CHECK_NOTHROW(on_endpoints(2, GENERATE(small, large), [](Endpoint<Port>& endpoint) {
    Port& port = endpoint.port();
    const std::size_t offset = port.chip().reserved_remote_bytes();
    expect(port.commit(offset, bytes).empty(), "no remote memory");
    Bytes own(bytes);
    for (unsigned round = 0; round < 16; ++round) {
      const bool exposed = (round >> endpoint.core() & 1U) != 0;
      const std::span data(exposed ? port.own_remote_memory() + offset : own.data(), bytes);
      Bytes expected = payload(round, bytes);
      rma::MessageOp op;
      if (endpoint.core() == 0) {
        std::ranges::copy(expected, data.begin());
        if ((round & 4U) != 0) {
          endpoint->send({.core = 1}, data);
          continue;
        }
        endpoint->start_send(op, {.core = 1}, data);
        endpoint.wait(op);
        continue;
      }
      const std::size_t kept = round < 8 ? bytes : bytes / 2;
      std::ranges::fill(data, std::byte{});
      endpoint->receive({.core = 0, .truncate = true}, data.first(kept));
      expected.resize(kept);
      expected.resize(bytes);
      expect(std::ranges::equal(data, expected), "garbled");
    }
  }));
}

TEST_CASE("a message of the wrong size ends the job, unless the receive allows it") {
  const auto mpb_bytes = GENERATE(small, large);
  const std::size_t bytes = GENERATE(8, 1000, 100'000);
  const auto deliver = [=](std::size_t capacity, rma::Envelope from) {
    const auto core = [=](Port& port) {
      Endpoint endpoint(port);
      if (port.core() == 0) return endpoint->send({.core = 1}, payload(1, bytes));
      Bytes got(capacity + 1);
      expect(endpoint->receive(from, {got.data(), capacity}).bytes == bytes, "wrong size");
      Bytes expected = payload(1, std::min(capacity, bytes));
      expected.resize(got.size());
      expect(got == expected, "garbled");
    };
    run_on_threads(2, core, mpb_bytes);
  };
  const std::string sent =
      "core 0 sent " + std::to_string(bytes) + " bytes with tag 0, but core 1 ";
  CHECK_THROWS_WITH(deliver(bytes + 1, {}), Catch::Contains(sent + "expects"));
  CHECK_THROWS_WITH(deliver(7, {.exact = false}), Catch::Contains(sent + "has room for 7"));
  CHECK_NOTHROW(deliver(bytes + 1, {.exact = false}));
  CHECK_NOTHROW(deliver(bytes / 3, {.exact = false, .truncate = true}));
}

TEST_CASE("a blocking send to oneself is kept, unless it is synchronous or too long") {
  CHECK_NOTHROW(on_endpoints(1, small, [](Endpoint<Port>& endpoint) {
    for (int round = 0; round < 50; ++round) {
      Bytes got(100'000);
      endpoint->send({}, payload(round, got.size()));
      endpoint->receive({}, got);
      expect(got == payload(round, got.size()), "garbled");
    }
  }));
  CHECK_THROWS_WITH(
      on_endpoints(1, small,
                   [](Endpoint<Port>& endpoint) { endpoint->send({.synchronous = true}, {}); }),
      Catch::Contains("sends to itself, and has begun no receive"));
  CHECK_THROWS_WITH(
      on_endpoints(1, small, [](Endpoint<Port>& endpoint) { endpoint->send({}, Bytes(1 << 20)); }),
      Catch::Contains("sends to itself more than"));
}

TEST_CASE("a message may be longer than 2 GiB") {
  // Untouched pages cost nothing to read, and the receive keeps only the first bytes.
  constexpr std::size_t bytes = (std::size_t{1} << 31) + 9;
  CHECK_NOTHROW(on_endpoints(1, large, [](Endpoint<Port>& endpoint) {
    void* zeros = mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    expect(zeros != MAP_FAILED, "no address space");
    Bytes got = payload(1, 100);
    const rma::Arrival arrival =
        endpoint->exchange({}, {static_cast<std::byte*>(zeros), bytes}, {.truncate = true}, got);
    munmap(zeros, bytes);
    expect(arrival.bytes == bytes && got == Bytes(100), "misreported");
  }));
}

}  // namespace
}  // namespace tilecast::tests
