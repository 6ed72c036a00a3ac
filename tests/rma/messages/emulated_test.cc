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
