// The library on one port. Instantiate it in one translation unit for each port.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <optional>
#include <span>

#include "lib/runtime/backend.hpp"
#include "lib/runtime/dispatcher.hpp"
#include "lib/runtime/progress_engine.hpp"
#include "lib/runtime/team_context.hpp"
#include "lib/runtime/teams.hpp"
#include "rma/messages/messenger.hpp"

namespace tilecast::lib {

template <mpb::Port P>
class Runtime final : public Backend, private rma::Lender {
 public:
  /// Collective if the settings have a `first_count`. `memory` has the same size on every core.
  Runtime(P& port, std::span<std::byte> memory, const Settings& settings)
      : port_(port),
        settings_(settings),
        arena_(memory),
        messenger_(port, arena_, *this, settings.synchronous_sends, settings.first_count),
        progress_(port, arena_, messenger_),
        teams_(port, *this, progress_, rma::Messenger<P>::reserved_bytes(port.chip())),
        dispatcher_(port, progress_, settings.algorithms) {
    if (settings.world_planner != nullptr) {
      teams_.world().communicator().plan_with(*settings.world_planner);
    }
    if (settings.first_count != 0) {
      messenger_.initialise();
      teams_.world().communicator().skip_to(settings.first_count);
    }
  }
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;

  TeamState& world() override { return teams_.world(); }
  [[nodiscard]] const Settings& settings() const override { return settings_; }
  base::Arena& arena() override { return arena_; }

  void finish() override {
    if (poison_ != nullptr) fail(poison_);
    dispatcher_.await_hand_off();
    teams_.catch_up();
    progress_.poll();
    if (progress_.busy()) fail("the program ends with a request or a stream still under way");
    port_.await_all_but(0);
  }

  [[nodiscard]] const mpb::Chip& chip() const override { return port_.chip(); }
  mpb::Picoseconds now() override { return port_.now(); }
  void compute(std::uint64_t cycles) override { port_.compute(cycles); }
  std::byte* own_mpb() override { return exposed_mpb_ = port_.own_mpb(); }
  [[nodiscard]] const std::byte* exposed_mpb() const override { return exposed_mpb_; }

  std::byte* shared_memory([[maybe_unused]] std::size_t bytes) override {
    if constexpr (mpb::SharesMemory<P>) return port_.shared_memory(bytes);
    return nullptr;
  }

  bool set_clock_divider([[maybe_unused]] int core, [[maybe_unused]] int divider) override {
    if constexpr (mpb::ScalesClock<P>) port_.set_clock_divider(core, divider);
    return mpb::ScalesClock<P>;
  }

  std::optional<mpb::ClusterLink> emulated_link() override {
    if constexpr (mpb::EmulatesLink<P>) return port_.cluster_link();
    return std::nullopt;
  }

  void idle_until([[maybe_unused]] mpb::Picoseconds time) override {
    if constexpr (mpb::EmulatesLink<P>) port_.idle_until(time);
  }

  void enter(const mpb::Call& call) override {
    if (teams_.behind() && call.kind <= mpb::CallKind::release) teams_.catch_up();
    port_.enter(call);
    if (poison_ != nullptr) fail(poison_);
  }
  void leave() override { port_.leave(); }
  void note(const mpb::Event& event) override { port_.note(event); }
  void poison(const char* reason) override { poison_ = reason; }

  void move(const mpb::Move& move) override {
    note_buffers({move.from_private, move.from_private != nullptr ? move.bytes : 0},
                 {move.to_private, move.to_private != nullptr ? move.bytes : 0});
    rma::move(port_, move);
  }

  Pending* begin_move(TeamState& team, const mpb::Move& move) override {
    rma::start(port_, move);
    auto& started = make<StartedMove>(team, Operation::Kind::move);
    started.number = ++moves_started_;
    return &started;
  }

  void write_flag(mpb::Signal signal) override {
    await_move(moves_started_);
    port_.write_flag(signal);
  }
  mpb::FlagValue read_flag(mpb::Address flag) override { return port_.read_flag(flag); }

  mpb::FlagValue wait(const mpb::Watch& watch) override {
    SharingPort<P> sharing(port_, progress_);
    return rma::wait(sharing, watch);
  }

  bool try_lock(int core) override { return port_.try_lock(core); }

  void lock(int core) override {
    // A lock is no flag, so the core cannot sleep on it and on its other operations together.
    while (progress_.busy()) {
      if (port_.try_lock(core)) return;
      progress_.relax();
    }
    port_.lock(core);
  }

  void unlock(int core) override {
    await_move(moves_started_);
    port_.unlock(core);
  }

  void relax() override { progress_.relax(); }

  std::size_t available(TeamState& team) override { return member(team).heap().available(); }

  std::optional<rma::Extent> allocate(TeamState& team, std::size_t bytes,
                                      std::optional<mpb::FlagValue> flag) override {
    return teams_.allocate(member(team), bytes, flag);
  }

  void release(TeamState& team, std::uint32_t offset, bool later) override {
    await_move(moves_started_);
    teams_.release(member(team), offset, later);
  }

  TeamState& divide(TeamState& parent, std::span<const int> cores, std::size_t mpb_bytes) override {
    return teams_.divide(member(parent), cores, mpb_bytes);
  }
  void destroy(TeamState& team, bool later) override {
    dispatcher_.await_hand_off();
    teams_.destroy(member(team), later);
  }

  collectives::BufferBudget budget(TeamState& team) override {
    return member(team).communicator().budget();
  }

  void perform(TeamState& team, const Invocation& invocation) override {
    if (is_empty(invocation)) return;
    note_buffers(invocation.reads, invocation.writes);
    // A barrier also vouches for this core's puts.
    await_move(moves_started_);
    dispatcher_.perform(member(team), invocation);
  }

  bool repeat(TeamState& team, const mpb::Call& call, collectives::Signature signature,
              std::span<std::byte> data, const mpb::Combiner& combiner,
              std::string_view algorithm) override {
    TeamContext<P>& self = member(team);
    const collectives::Recording* recording =
        dispatcher_.recording_for(self, {signature, data.size()}, algorithm);
    if (recording == nullptr || teams_.behind() || poison_ != nullptr) return false;
    port_.enter(call);
    // Only the root's data changes in a reduction, and only the others' in a broadcast.
    const bool root = call.peer == port_.core();
    const bool unchanged =
        signature.op() == (root ? collectives::Op::broadcast : collectives::Op::reduce);
    note_buffers(data, unchanged ? data.first(0) : data);
    await_move(moves_started_);
    const typename TeamContext<P>::Busy busy(self);
    self.communicator().perform(*recording, data.data(), data.data(), combiner);
    port_.leave();
    return true;
  }

  Pending* begin(TeamState& team, const Invocation& invocation) override {
    auto& started = make<StartedCollective>(team, Operation::Kind::collective);
    if (is_empty(invocation)) return &started;
    await_move(moves_started_);
    dispatcher_.begin(member(team), invocation, started.queued);
    return &started;
  }

  void send(const Envelope& to, std::span<const std::byte> data) override {
    note_buffers(data, {});
    if (!progress_.busy()) return messenger_.send(to, data);
    messenger_.start_send(outgoing_, to, data);
    progress_.wait_until([&] { return outgoing_.done; });
  }

  Arrival receive(const Envelope& from, std::span<std::byte> data) override {
    note_buffers({}, data);
    if (!progress_.busy()) return messenger_.receive(from, data);
    messenger_.start_receive(incoming_, from, data);
    progress_.wait_until([&] { return incoming_.done; });
    return incoming_.arrival;
  }

  Arrival exchange(const Envelope& to, std::span<const std::byte> sent, const Envelope& from,
                   std::span<std::byte> received) override {
    note_buffers(sent, received);
    if (!progress_.busy()) return messenger_.exchange(to, sent, from, received);
    messenger_.start_receive(incoming_, from, received);
    messenger_.start_send(outgoing_, to, sent);
    progress_.wait_until([&] { return incoming_.done && outgoing_.done; });
    return incoming_.arrival;
  }

  Pending* begin_send(TeamState& team, const Envelope& to,
                      std::span<const std::byte> data) override {
    auto& started = make<StartedMessage>(team, Operation::Kind::message);
    messenger_.start_send(started.transfer, to, data);
    progress_.launch_messages();
    return &started;
  }

  Pending* begin_receive(TeamState& team, const Envelope& from,
                         std::span<std::byte> data) override {
    auto& started = make<StartedMessage>(team, Operation::Kind::message);
    messenger_.start_receive(started.transfer, from, data);
    progress_.launch_messages();
    return &started;
  }

  std::optional<Arrival> probe(const Envelope& from) override {
    messenger_.start_probe(incoming_, from);
    progress_.wait_until([&] { return incoming_.done; });
    if (incoming_.arrival.core < 0) return std::nullopt;
    return incoming_.arrival;
  }

  bool cancel(Pending& pending) override {
    return static_cast<Operation&>(pending).kind == Operation::Kind::message &&
           messenger_.cancel(static_cast<StartedMessage&>(pending).transfer);
  }

  bool complete(Pending& pending) override {
    switch (static_cast<Operation&>(pending).kind) {
      case Operation::Kind::collective:
        return member(*pending.team).complete(static_cast<StartedCollective&>(pending).queued);
      case Operation::Kind::message:
        return static_cast<StartedMessage&>(pending).transfer.done;
      case Operation::Kind::move:
        // It needs no other core, so a look may as well see it out.
        await_move(static_cast<StartedMove&>(pending).number);
        break;
    }
    return true;
  }

  void poll() override { progress_.poll(); }

  void wait_until(bool (*done)(void*), void* context) override {
    progress_.wait_until([=] { return done(context); });
  }

  Arrival retire(Pending& pending) override {
    progress_.wait_until([&] { return complete(pending); });
    const bool message = static_cast<Operation&>(pending).kind == Operation::Kind::message;
    const Arrival arrival =
        message ? static_cast<StartedMessage&>(pending).transfer.arrival : Arrival{};
    --pending.team->dependants;
    arena_.release(pending.owned);
    arena_.release(&pending);
    return arrival;
  }

  void attach(Activity& activity) override { progress_.add(activity); }
  void detach(Activity& activity) override { progress_.remove(activity); }

 private:
  struct Operation : Pending {
    enum class Kind : std::uint8_t { collective, message, move };
    Kind kind = Kind::collective;
  };
  struct StartedCollective : Operation {
    QueuedTask queued;
  };
  struct StartedMessage : Operation {
    rma::Transfer transfer;
  };
  struct StartedMove : Operation {
    std::uint64_t number = 0;
  };

  void end_job(std::string_view message) override { port_.fail(message); }

  rma::Extent lend(bool patient) override { return teams_.world().lend(patient); }
  void take_back() override { teams_.world().take_back(); }

  /// Tells the observer of a blocking call's buffers, which a request may still hold.
  void note_buffers(std::span<const std::byte> reads, std::span<const std::byte> writes) {
    if (!reads.empty()) port_.note({.kind = mpb::Event::Kind::reads, .buffer = reads});
    if (!writes.empty()) port_.note({.kind = mpb::Event::Kind::writes, .buffer = writes});
  }

  static TeamContext<P>& member(TeamState& team) { return static_cast<TeamContext<P>&>(team); }

  static bool is_empty(const Invocation& invocation) {
    return invocation.problem.bytes == 0 && invocation.problem.op != collectives::Op::barrier;
  }

  template <class Started>
  Started& make(TeamState& team, typename Operation::Kind kind) {
    auto* started = new (reserve_private(*this, sizeof(Started))) Started;
    started->team = &team;
    started->kind = kind;
    ++team.dependants;
    return *started;
  }

  /// Moves that the collectives started since then only make this wait longer.
  void await_move(std::uint64_t number) {
    if (number <= moves_complete_) return;
    port_.await_all_but(static_cast<std::size_t>(moves_started_ - number));
    moves_complete_ = number;
  }

  P& port_;
  Settings settings_;
  base::Arena arena_;
  rma::Messenger<P> messenger_;
  ProgressEngine<P> progress_;
  Teams<P> teams_;
  Dispatcher<P> dispatcher_;
  rma::Transfer outgoing_;  ///< A blocking call's, while it shares the core with others.
  rma::Transfer incoming_;
  std::uint64_t moves_started_ = 0;
  std::uint64_t moves_complete_ = 0;
  std::byte* exposed_mpb_ = nullptr;
  const char* poison_ = nullptr;
};

}  // namespace tilecast::lib
