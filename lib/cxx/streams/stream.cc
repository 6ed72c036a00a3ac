// Opens a stream, and checks what a program does with it.
#include "tilecast/stream.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <new>
#include <optional>
#include <string_view>

#include "base/hash/scramble.hpp"
#include "lib/cxx/calls/arguments.hpp"
#include "lib/cxx/streams/ring.hpp"
#include "lib/cxx/streams/rounds.hpp"

namespace tilecast::detail {
namespace {

/// The elements in a row that a core pushes, and in one that it pops.
struct Widths {
  std::size_t push = 0;
  std::size_t pop = 0;
};

Widths widths_of(StreamKind kind, bool root, std::size_t ranks) {
  if (!kind.collective()) root = kind.end == StreamKind::End::send;
  if (kind.op == Op::broadcast) return root ? Widths{.push = 1} : Widths{.pop = 1};
  const auto width = [&](collectives::Side side) -> std::size_t {
    if (only_at_root(side) && !root) return 0;
    return has_all_blocks(side) ? ranks : 1;
  };
  return {width(collectives::operation(kind.op).in), width(collectives::operation(kind.op).out)};
}

const char* name_of(StreamKind kind) {
  if (kind.collective()) return collectives::operation(kind.op).stream_call;
  return kind.end == StreamKind::End::send ? "open_send" : "open_recv";
}

class OpenStream : public StreamState {
 public:
  /// `memory` holds the four buffers, and is released with the stream. So is the team of a
  /// collective stream that has no `ring`.
  OpenStream(const lib::StreamConfig& config, std::optional<lib::RingPlace> ring,
             const lib::Rows& pushed, const lib::Rows& popped, std::byte* memory,
             const mpb::Call& opening)
      : team_(*config.team),
        backend_(*team_.backend),
        opening_(opening),
        count_(config.count),
        owns_team_(config.kind.collective() && !ring),
        memory_(memory),
        send_buffer_(*this, pushed, memory,
                     config.count == until_closed && pushed.width > 0
                         ? until_closed
                         : lib::bytes_of(team_, config.count, pushed.width)),
        recv_buffer_(*this, popped, memory + 2 * pushed.buffer_bytes()),
        transport_(make_transport(config, ring)) {
    ++team_.dependants;
    if (team_.bridge == nullptr) backend_.progress().attach(transport_);
    send();
  }

  void push(Input data, Site site) {
    const lib::Observed observed(backend_, call("push", site));
    require_pusher();
    if (data.count > send_buffer_.limit() - send_buffer_.pushed()) {
      if (count_ == until_closed) backend_.fail("the stream is closed");
      backend_.fail("the stream takes ", send_buffer_.limit(), " elements and has had ",
                    send_buffer_.pushed(), ", so it cannot take ", data.count, " more");
    }
    std::span<const std::byte> rest = lib::bytes_of(team_, data, send_buffer_.rows().element_bytes);
    rest = rest.subspan(pass_uncopied(rest));
    while (!rest.empty()) {
      wait_until([this] { return !send_buffer_.space().empty(); });
      const std::size_t bytes = copy(send_buffer_.space(), rest);
      send_buffer_.add(bytes);
      rest = rest.subspan(bytes);
      if (send_buffer_.space().empty() || send_buffer_.closed()) send();
    }
  }

  std::size_t pop(Output data, bool all, Site site) {
    const lib::Observed observed(backend_, call("pop", site));
    require_popper();
    const std::size_t each = recv_buffer_.rows().element_bytes;
    std::span<std::byte> rest = lib::bytes_of(team_, data, each);
    // Others may be waiting for this core to relay, even if it need not wait itself.
    if (!recv_buffer_.ready().empty()) poll();
    while (!rest.empty()) {
      if (recv_buffer_.ready().empty()) rest = await_rows(rest);
      const std::size_t bytes = copy(rest, recv_buffer_.ready());
      recv_buffer_.remove(bytes);
      rest = rest.subspan(bytes);
      if (bytes == 0 && transport_.ended()) break;
    }
    if (all && !rest.empty()) backend_.fail("the stream has ended");
    return data.count - rest.size() / each;
  }

  bool at_end(Site site) {
    const lib::Observed observed(backend_, call("Stream::done", site));
    require_popper();
    await_rows({});
    return recv_buffer_.ready().empty();
  }

  void flush(Site site) {
    const lib::Observed observed(backend_, call("flush", site));
    require_pusher();
    send_buffer_.flush();
    send();
  }

  void close(Site site) {
    const lib::Observed observed(backend_, call("close", site));
    require_pusher();
    if (count_ != until_closed && !send_buffer_.closed()) {
      backend_.fail("the stream has had only ", send_buffer_.pushed(), " of its ",
                    send_buffer_.limit(), " elements");
    }
    if (send_buffer_.pushed() % send_buffer_.rows().width != 0) {
      backend_.fail(send_buffer_.pushed(), " elements cannot be dealt evenly to ", team_.group.size,
                    " ranks");
    }
    send_buffer_.close();
    send();
  }

  void destroy(bool unwinding) {
    if (unwinding && !transport_.ended()) {
      return backend_.fail_later("an exception destroyed a stream before its end");
    }
    if (!unwinding) finish();
    if (team_.bridge == nullptr) backend_.progress().detach(transport_);
    --team_.dependants;
    if (owns_team_) lib::destroy_team(team_, unwinding);
    base::Arena& arena = backend_.arena();
    arena.release(memory_);
    arena.release(&transport_);
    arena.release(this);
  }

 private:
  template <class Made, class... More>
  lib::Transport& make(const lib::StreamConfig& config, More... more) {
    return *new (lib::reserve_private(backend_, sizeof(Made)))
        Made(config, send_buffer_, recv_buffer_, more...);
  }

  lib::Transport& make_transport(const lib::StreamConfig& config,
                                 std::optional<lib::RingPlace> ring) {
    if (!ring) return make<lib::Rounds>(config);
    return send_buffer_.rows().width > 0 ? make<lib::RingWriter>(config, *ring)
                                         : make<lib::RingReader>(config, *ring);
  }

  [[nodiscard]] Site opening_site() const { return {opening_.where.file, opening_.where.line}; }

  [[nodiscard]] mpb::Call call(const char* name, Site site) const {
    return lib::call_of(team_, mpb::CallKind::wait, name,
                        site.file != nullptr ? site : opening_site());
  }

  void require_pusher() const {
    if (send_buffer_.rows().width == 0)
      backend_.fail("this core only pops from an ", opening_.name, " stream");
  }
  void require_popper() const {
    if (recv_buffer_.rows().width == 0)
      backend_.fail("this core only pushes to an ", opening_.name, " stream");
  }

  // Across chips every round blocks, so rounds are made only when this stream needs them.

  void poll() {
    if (team_.bridge == nullptr) return backend_.progress().poll();
    if (send_buffer_.rows().width > 0) transport_.advance(false);
  }

  void send() {
    // A round that has just begun has read its flags, and on the SCC each read counts.
    if (team_.bridge != nullptr || !transport_.attend() || !owns_team_) poll();
  }

  template <class Condition>
  void wait_until(Condition condition) {
    if (team_.bridge == nullptr) {
      return backend_.progress().wait_until(
          [](void* erased) { return (*static_cast<Condition*>(erased))(); }, &condition);
    }
    while (!condition()) {
      if (!transport_.step(true)) backend_.fail(lib::waits_for_itself);
    }
  }

  std::size_t copy(std::span<std::byte> to, std::span<const std::byte> from) {
    const std::size_t bytes = std::min(to.size(), from.size());
    if (bytes > 0)
      backend_.access().move(
          {.from_private = from.data(), .to_private = to.data(), .bytes = bytes});
    return bytes;
  }

  /// Sends from the program's memory, and returns how many bytes. A push of several chunks may have
  /// to wait anyway, so its whole chunks always leave from there.
  std::size_t pass_uncopied(std::span<const std::byte> data) {
    const std::size_t chunk = send_buffer_.rows().buffer_bytes();
    std::size_t bytes = data.size();
    if (!send_buffer_.empty() || !transport_.takes_uncopied(bytes)) {
      if (send_buffer_.rows().width != 1 || bytes / chunk < 2) return 0;
      bytes = bytes / chunk * chunk;
    }
    wait_until([this] { return send_buffer_.empty(); });
    send_buffer_.pass(data.first(bytes));
    send();
    wait_until([this] { return send_buffer_.empty(); });
    return bytes;
  }

  /// Waits until the receive buffer has rows, the window is full or the stream has ended. Returns
  /// what is left of the window.
  std::span<std::byte> await_rows(std::span<std::byte> window) {
    transport_.begin_waiting(window);
    if (team_.bridge == nullptr) transport_.attend();
    if (transport_.wait_is_over()) poll();
    wait_until([this] { return transport_.wait_is_over(); });
    return window.subspan(transport_.end_waiting());
  }

  void finish() {
    const lib::Observed observed(backend_, call("~Stream", opening_site()));
    if (!send_buffer_.closed()) {
      if (count_ == until_closed) backend_.fail("the stream was dropped without being closed");
      backend_.fail("the stream was dropped after ", send_buffer_.pushed(), " of its ",
                    send_buffer_.limit(), " elements");
    }
    await_rows({});
    if (!recv_buffer_.ready().empty())
      backend_.fail("the stream was dropped with elements still to pop");
  }

  TeamState& team_;
  lib::Backend& backend_;
  mpb::Call opening_;
  std::size_t count_;
  bool owns_team_;
  std::byte* memory_;
  lib::SendBuffer send_buffer_;
  lib::RecvBuffer recv_buffer_;
  lib::Transport& transport_;
};

/// A ring holds two chunks on each reader, whose scratchpad must hold those of many streams.
std::size_t rows_in_ring_chunk(const mpb::Chip& chip, std::size_t element_bytes) {
  return std::max<std::size_t>(
      1, std::clamp<std::size_t>(chip.mpb_bytes / 8, 2 << 10, 16 << 10) / element_bytes);
}

/// On a chip a round should fill at most half of the slots, so that its sender need not wait.
/// Natively it must be long, to amortise the microsecond that it takes to begin one.
std::size_t rows_in_chunk(TeamState& team, const StreamCall& call, std::size_t widest) {
  constexpr std::size_t least_bytes = 512;
  constexpr std::size_t most_bytes = std::size_t{256} << 10U;
  const mpb::Chip& chip = team.backend->chip();
  // The two ends of a point-to-point stream, and all chips, must choose alike.
  const bool by_slots = call.kind.collective() && team.bridge == nullptr &&
                        chip.topology.kind != mpb::Topology::Kind::shared_memory;
  // A team that borrows its lines has a budget beyond the MPB.
  const std::size_t budget =
      by_slots ? std::min(team.backend->collectives().budget(team).slot_bytes, chip.mpb_bytes) / 2
               : chip.mpb_bytes / 4;
  return std::max<std::size_t>(
      1, std::clamp(budget, least_bytes, most_bytes) / call.type.bytes / widest);
}

// The kind of stream, its root and its element size share one word. Its extremes over the members
// differ first in the highest field on which any two members differ.
constexpr unsigned kind_shift = 56;
constexpr unsigned root_shift = 32;

void require_same_kind(TeamState& team, lib::Extremes words) {
  const auto [least, most] = words;
  if (least == most) return;
  const auto kind = [](std::uint64_t word) { return static_cast<Op>(word >> kind_shift); };
  const auto root = [](std::uint64_t word) { return word % (1ULL << kind_shift) >> root_shift; };
  if (kind(least) != kind(most)) {
    team.backend->fail("some members call ", name_of({kind(least)}), ", and others ",
                       name_of({kind(most)}));
  }
  if (root(least) != root(most)) {
    team.backend->fail("the members ask for different roots, from ", root(least), " to ",
                       root(most));
  }
  team.backend->fail("the members ask for different element sizes, from ",
                     static_cast<std::uint32_t>(least), " to ", static_cast<std::uint32_t>(most));
}

/// Ends the job unless all members open the same stream. True if they all pass the same count,
/// which some may leave out. Then one short collective is enough.
bool require_same_stream(TeamState& team, const StreamCall& call, const StreamOptions& options) {
  const std::uint64_t kind = static_cast<std::uint64_t>(call.kind.op) << kind_shift |
                             static_cast<std::uint64_t>(call.peer) << root_shift |
                             static_cast<std::uint32_t>(call.type.bytes);
  std::uint64_t digest = base::scramble(kind);
  for (const std::size_t option : {options.chunk, options.mpb_bytes, options.count}) {
    digest = base::scramble(digest + base::golden_step + option);
  }
  if (const auto [least, most] = lib::extremes(team, digest); least == most) return true;
  require_same_kind(team, lib::extremes(team, kind));
  lib::require_agreement(team, "chunks", options.chunk);
  lib::require_agreement(team, "sizes", options.mpb_bytes);
  return false;
}

TeamState& duplicate(TeamState& team, const StreamOptions& options) {
  if (team.bridge != nullptr) return team.bridge->duplicate(options.mpb_bytes);
  return team.backend->teams().split(team, team.group.cores,
                                     {lib::MpbClaim::Kind::stream, options.mpb_bytes});
}

/// Where rounds begin depends on timing, and the bits of a result must not. That takes the fixed
/// order, except for the built-in operators that never round.
collectives::Order order_for(const Operator& op) {
  const std::string_view name = op.name;
  const bool exact = !name.ends_with("function") &&
                     (!op.floating || name.starts_with("min") || name.starts_with("max"));
  return exact ? collectives::Order::any : collectives::Order::fixed;
}

OpenStream& opened(StreamState& stream) { return static_cast<OpenStream&>(stream); }

}  // namespace

StreamState* open_stream(TeamState& team, const StreamCall& call, const StreamOptions& options,
                         Site site) {
  lib::Backend& backend = *team.backend;
  const bool collective = call.kind.collective();
  mpb::Call opening =
      lib::call_of(team, collective ? mpb::CallKind::collective : mpb::CallKind::access,
                   name_of(call.kind), site);
  opening.peer = lib::core_or_none(team, call.peer);
  if (!collective) opening.tag = options.tag;
  if (call.kind.end == StreamKind::End::send) {
    opening.sends_to = opening.peer;
  }
  opening.type = call.type.name;
  opening.op = call.op.name;
  opening.uncounted = options.count == until_closed;
  if (!opening.uncounted) opening.bytes = options.count * call.type.bytes;
  if (!collective) opening.counts = static_cast<std::uint64_t>(options.tag);
  const lib::Observed observed(backend, opening);
  lib::require_rank(team, collective ? "the root" : "the other end", call.peer);
  if (options.tag < 0) backend.fail("the tag ", options.tag, " is negative");

  const bool all_count = collective && require_same_stream(team, call, options);

  lib::StreamConfig config{.team = &team,
                           .kind = call.kind,
                           .peer = call.peer,
                           .tag = options.tag,
                           .combiner = lib::combiner_of(call.op),
                           .order = order_for(call.op),
                           .count = options.count,
                           .all_count = all_count};
  const auto ranks = static_cast<std::size_t>(team.group.size);
  std::size_t capacity = options.chunk;
  std::optional<lib::RingPlace> ring;
  if (lib::suits_ring(config)) {
    if (capacity == 0) capacity = rows_in_ring_chunk(backend.chip(), call.type.bytes);
    ring = lib::reserve_ring(config, lib::bytes_of(team, capacity, call.type.bytes));
  }
  if (collective && !ring) config.team = &duplicate(team, options);
  if (capacity == 0) {
    capacity = rows_in_chunk(*config.team, call, collectives::has_blocks(call.kind.op) ? ranks : 1);
  }
  const Widths widths = widths_of(call.kind, team.rank == call.peer, ranks);
  const lib::Rows pushed{call.type.bytes, widths.push, capacity};
  const lib::Rows popped{call.type.bytes, widths.pop, capacity};

  // The operator's copy lies behind the stream, which is aligned for anything.
  constexpr std::size_t op_offset =
      (sizeof(OpenStream) / base::Arena::alignment + 1) * base::Arena::alignment;
  auto* home = static_cast<std::byte*>(lib::reserve_private(backend, op_offset + call.op_bytes));
  if (call.op.context != nullptr) {
    config.combiner.context = __builtin_memcpy(home + op_offset, call.op.context, call.op_bytes);
  }
  void* buffers = lib::reserve_private(
      backend, lib::bytes_of(team, capacity, 2 * (pushed.row_bytes() + popped.row_bytes())));
  return new (home)
      OpenStream(config, ring, pushed, popped, static_cast<std::byte*>(buffers), opening);
}

void push(StreamState& stream, Input data, Site site) { opened(stream).push(data, site); }
std::size_t pop(StreamState& stream, Output data, bool all, Site site) {
  return opened(stream).pop(data, all, site);
}
bool at_end(StreamState& stream, Site site) { return opened(stream).at_end(site); }
void flush(StreamState& stream, Site site) { opened(stream).flush(site); }
void close(StreamState& stream, Site site) { opened(stream).close(site); }
void destroy(StreamState& stream, bool unwinding) { opened(stream).destroy(unwinding); }

}  // namespace tilecast::detail
