// Messages on emulated chips: no coherence, short lines, pushes, many cores, and seeded delays.
#include "emulator/chip/description.hpp"

#include <cstdint>
#include "emulator/hosts/fibers.hpp"
#include "rma/baselines/rendezvous.hpp"
#include "tests/catch.hpp"
#include "tests/rma/messages/stress.hpp"

namespace tilecast::tests {
namespace {

using emulator::Port;

emulator::Statistics run(const std::string& chip, int cores, const emulator::CoreFunction& body,
                         emulator::Conditions conditions = {}) {
  return run_on_fibers({emulator::Floorplan(emulator::load_chip(chip), cores), conditions}, body);
}

TEST_CASE("seeded traffic arrives whole and in order on every kind of chip") {
  const auto [chip, cores] = GENERATE(table<std::string, int>(
      {{"scc", 2}, {"scc", 3}, {"scc", 48}, {"epiphany", 4}, {"wormhole", 5}, {"torus", 9}}));
  const auto [setup, longest] = GENERATE(table<Setup, std::size_t>({
      {Setup{}, 20'000},
      {Setup{.first_count = mpb::FlagValue{0} - 5, .lent_lines = 1}, 500},
      {Setup{.lent_lines = 0}, 200},
  }));
  const unsigned seed = Catch::rngSeed() + static_cast<unsigned>(longest);
  const int rounds = cores > 9 ? 6 : 40;
  CAPTURE(chip, cores, longest);
  const auto core = [=, setup = setup, longest = longest](Port& port) {
    Stress(port, setup, seed, longest).run(rounds);
  };
  CHECK_NOTHROW(run(chip, cores, core, {.seed = seed, .perturb = true}));
}

TEST_CASE("every core can send to every other before any receives") {
  CHECK_NOTHROW(run("scc", 20, [](Port& port) {
    Endpoint endpoint(port);
    const Bytes sent = payload(endpoint.core(), 100);
    std::vector<rma::MessageOp> sends(endpoint.cores());
    for (int core = 0; core < endpoint.cores(); ++core) {
      endpoint->start_send(sends[core], {.core = core}, sent);
    }
    for (int core = endpoint.cores() - 1; core >= 0; --core) {
      Bytes got(100);
      rma::MessageOp receive;
      endpoint->start_receive(receive, {.core = core}, got);
      endpoint.wait(receive);
      expect(got == payload(core, 100), "garbled");
    }
    endpoint.barrier();
    expect(endpoint->idle(), "a send is left");
  }));
}

TEST_CASE("a short send does not wait for its receiver") {
  CHECK_NOTHROW(run(GENERATE("scc", "wormhole"), 2, [](Port& port) {
    Endpoint endpoint(port);
    const rma::Envelope peer{.core = 1 - port.core()};
    for (const std::size_t bytes : {0, 24, 128}) endpoint->send(peer, payload(bytes, bytes));
    endpoint.barrier();
    for (const std::size_t bytes : {0, 24, 128}) {
      Bytes got(bytes);
      endpoint->receive(peer, got);
      expect(got == payload(bytes, bytes), "garbled");
    }
  }));
}

TEST_CASE("a receiver keeps only so much of the messages that it does not want yet") {
  CHECK_NOTHROW(run("wormhole", 2, [](Port& port) {
    Endpoint endpoint(port);
    constexpr int count = 3000;  // With their data they are more than the arena holds.
    const Bytes sent = payload(1, 1000);
    if (port.core() == 0) {
      std::vector<rma::MessageOp> sends(count + 1);
      for (int i = 0; i <= count; ++i) {
        endpoint->start_send(sends[i], {.core = 1, .tag = count - i}, sent);
      }
      for (rma::MessageOp& send : sends) endpoint.wait(send);
      endpoint.barrier();
      endpoint->start_send(sends[0], {.core = 1}, sent);
      return expect(sends[0].done, "sends are not eager again");
    }
    for (int tag = 0; tag <= count; ++tag) {
      Bytes got(sent.size());
      endpoint->receive({.core = 0, .tag = tag}, got);
      expect(got == sent, "garbled");
    }
    endpoint.barrier();
  }));
}

TEST_CASE("a core that computes holds up no message but its own") {
  const std::size_t bytes = GENERATE(8, 256, 20'000);
  const bool sender_computes = GENERATE(false, true);
  // Core 0 has transfers with cores 1 and 2. Core 1 stops once its transfer is matched.
  CHECK_NOTHROW(run(GENERATE("scc", "wormhole"), 3, [=](Port& port) {
    Endpoint endpoint(port);
    std::array<Bytes, 3> data{Bytes(bytes), Bytes(bytes), Bytes(bytes)};
    std::array<rma::MessageOp, 3> ops;
    const auto begin = [&](int core) {
      if (sender_computes == (port.core() == 0)) {
        return endpoint->start_receive(ops[core], {.core = core}, data[core]);
      }
      endpoint->start_send(ops[core], {.core = core, .synchronous = true}, data[core]);
    };
    if (port.core() == 0) {
      begin(1);
      begin(2);
      endpoint.wait(ops[2]);
      expect(port.now() < 1'000'000'000, "it has waited for core 1");
      endpoint.wait(ops[1]);
      return;
    }
    port.compute(port.core() == 1 ? 5000 : 20'000);
    begin(0);
    if (port.core() == 1) port.compute(10'000'000);
    endpoint.wait(ops[0]);
  }));
}

TEST_CASE("receives from any core serve all senders in turn") {
  CHECK_NOTHROW(run(GENERATE("scc", "wormhole"), 8, [](Port& port) {
    Endpoint endpoint(port);
    if (port.core() != 0) {
      for (int i = 0; i < 100; ++i) endpoint->send({.core = 0}, {});
      return;
    }
    port.compute(100'000);
    std::array<int, 8> served{};
    for (int i = 0; i < 700; ++i) {
      expect(served[endpoint->receive({.core = rma::any_core}, {}).core]++ == i / 7, "out of turn");
      port.compute(5000);
    }
  }));
}

TEST_CASE("with DMA, a transfer that both cores only begin runs while they compute") {
  const int skew = GENERATE(-500, 0, 100'000);
  const auto core = [skew](Port& port) {
    Endpoint endpoint(port);
    Bytes data = payload(port.core(), 1 << 20);
    rma::MessageOp op;
    port.compute(std::max(port.core() == 0 ? skew : -skew, 0));
    port.core() == 0 ? endpoint->start_send(op, {.core = 1}, data)
                     : endpoint->start_receive(op, {.core = 0}, data);
    endpoint->linger(data.size());
    port.compute(200'000);
    const mpb::Picoseconds before = port.now();
    endpoint.wait(op);
    // At 29 bytes in a nanosecond, the transfer takes 36 us.
    expect(port.now() - before < 1'000'000, "the transfer has waited");
    expect(data == payload(0, data.size()), "garbled");
  };
  CHECK_NOTHROW(run("wormhole", 2, core));
}

TEST_CASE("a receive whose buffer the sender knows is cancelled, or else gets the message") {
  std::array<int, 2> outcomes{};
  for (int delay = 0; delay < 2000; delay += 20) {
    run("wormhole", 2, [&](Port& port) {
      Endpoint endpoint(port);
      std::array data{Bytes(5000), Bytes(5000)};
      if (port.core() == 0) {
        port.compute(1000);
        return endpoint->send({.core = 1}, payload(1, 5000));
      }
      std::array<rma::MessageOp, 2> ops;
      for (const int i : {0, 1}) endpoint->start_receive(ops[i], {.core = 0}, data[i]);
      port.compute(delay);
      const int winner = endpoint->cancel(ops[0]) ? 1 : 0;
      endpoint.wait(ops[winner]);
      expect(winner == 1 || endpoint->cancel(ops[1]), "the second receive stays");
      expect(data[winner] == payload(1, 5000) && data[1 - winner] == Bytes(5000), "misdelivered");
      ++outcomes[winner];
    });
  }
  CHECK(outcomes[0] > 0);
  CHECK(outcomes[1] > 0);
}

constexpr rma::Extent published_lines{64, 8064};

TEST_CASE("the published protocols deliver, and leave their flags clear") {
  const std::string chip = GENERATE("scc", "epiphany");
  const int cores = GENERATE(2, 5);
  const auto core = [cores](Port& port) {
    rma::Rendezvous protocol(port, published_lines);
    const int self = port.core();
    const int next = (self + 1) % cores;
    const int previous = (self + cores - 1) % cores;
    for (const std::size_t bytes : {0, 1, 33, 8000, 8001, 8192, 12'000, 20'001}) {
      Bytes data = payload(self, bytes);
      if (self != 0) protocol.receive(previous, data);
      if (next != 0) protocol.send(next, data);
      expect(data == payload(0, bytes), "rendezvous garbles");

      data = payload(self, bytes);
      if (next != 0) protocol.receive_pipelined(next, data);
      if (self != 0) protocol.send_pipelined(previous, data);
      expect(data == payload(cores - 1, bytes), "pipelined garbles");

      data.resize(bytes * previous);
      protocol.exchange(next, payload(self, bytes * self), previous, data);
      expect(data == payload(previous, bytes * previous), "exchange garbles");
    }
    for (const std::uint32_t line : {0, 32}) {
      expect(port.read_flag({self, published_lines.offset + line}) == 0, "a flag stays set");
    }
  };
  CHECK_NOTHROW(run(chip, cores, core, {.seed = 1, .perturb = true}));
}

TEST_CASE("a published protocol refuses lines that hold only its flags") {
  CHECK_THROWS_WITH(run("scc", 1, [](Port& port) { rma::Rendezvous(port, {0, 64}); }),
                    Catch::Contains("rendezvous needs 96 free bytes"));
}

TEST_CASE("on the SCC, a ping-pong of any size is within 5% of RCCE's") {
  const auto time = [](std::size_t bytes, bool published) {
    const auto core = [=](Port& port) {
      Endpoint endpoint(port, {.lent_lines = 240});
      rma::Rendezvous protocol(port, {128, 7744});
      Bytes data(bytes);
      const int peer = 1 - port.core();
      for (int turn = 0; turn < 100; ++turn) {
        if (turn % 2 == port.core()) {
          published ? protocol.send(peer, data) : endpoint->send({.core = peer}, data);
        } else {
          published ? protocol.receive(peer, data) : void(endpoint->receive({.core = peer}, data));
        }
      }
    };
    return run("scc", 2, core).time;
  };
  const std::size_t bytes = GENERATE(1, 25, 97, 128, 129, 513, 768, 769, 1025);
  CAPTURE(bytes);
  CHECK(time(bytes, false) < time(bytes, true) * 105 / 100);
}

TEST_CASE("a receiver that has no room for more headers names the cause") {
  const auto flood = [](Port& port) {
    Endpoint endpoint(port);
    if (port.core() == 0) return void(endpoint->receive({.core = rma::any_core, .tag = 2}, {}));
    // The arena of 2 MiB has room for 16,384 records of 128 bytes. Static, as the job fails.
    static std::array<std::array<rma::MessageOp, 9000>, 2> sends;
    for (rma::MessageOp& send : sends.at(static_cast<std::size_t>(port.core() - 1))) {
      endpoint->start_send(send, {.core = 0, .tag = 1}, {});
    }
    endpoint.barrier();
  };
  CHECK_THROWS_WITH(run("wormhole", 3, flood), Catch::Contains("have come before their receives"));
}

TEST_CASE("on the SCC, overlapping put and get beats rendezvous") {
  const auto time = [](void (*body)(Port&, Endpoint<Port>&, Bytes&)) {
    const auto core = [body](Port& port) {
      Endpoint endpoint(port, {.lent_lines = 240});
      Bytes data(60'000);
      body(port, endpoint, data);
    };
    return run("scc", 2, core).time;
  };
  static constexpr rma::Extent lines{128, 7744};
  const auto rendezvous = time([](Port& port, Endpoint<Port>& /*endpoint*/, Bytes& data) {
    rma::Rendezvous protocol(port, lines);
    port.core() == 0 ? protocol.send(1, data) : protocol.receive(0, data);
  });
  const auto pipelined = time([](Port& port, Endpoint<Port>& /*endpoint*/, Bytes& data) {
    rma::Rendezvous protocol(port, lines);
    port.core() == 0 ? protocol.send_pipelined(1, data) : protocol.receive_pipelined(0, data);
  });
  const auto own = time([](Port& port, Endpoint<Port>& endpoint, Bytes& data) {
    port.core() == 0 ? endpoint->send({.core = 1}, data)
                     : void(endpoint->receive({.core = 0}, data));
  });
  CHECK(pipelined < rendezvous * 9 / 10);
  CHECK(own < rendezvous * 9 / 10);
}

}  // namespace
}  // namespace tilecast::tests
