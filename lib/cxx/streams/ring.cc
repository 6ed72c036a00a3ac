#include "lib/cxx/streams/ring.hpp"

#include <algorithm>
#include <cstdint>

#include "lib/runtime/agreement.hpp"
#include "rma/access/multicast.hpp"

namespace tilecast::lib {
namespace {

using End = detail::StreamKind::End;

/// A core that copies pays as much to begin a move and to set its flag as for some lines. A shorter
/// span goes through the stream's buffer, with its neighbours.
constexpr std::size_t shortest_uncopied = 256;

std::size_t readers_of(const StreamConfig& config) {
  return config.kind.collective() ? static_cast<std::size_t>(config.team->group.size) - 1 : 1;
}

int writer_of(const StreamConfig& config) {
  return config.kind.end == End::send ? config.team->rank : config.peer;
}

/// Where the count lies in a block. The ring begins a line later.
std::size_t count_offset(const StreamConfig& config) {
  constexpr std::size_t line = mpb::max_line_bytes;
  return (readers_of(config) * mpb::flag_bytes + line - 1) / line * line;
}

/// The readers of a broadcast, as the ranks of two multicasts, of which the second may have none.
/// That covers a team whose last row is partial. They lie in the arena, and the first is their
/// owner. Both are empty, and nothing is kept, if the team has any other shape.
std::array<std::span<const int>, 2> rectangles_of(const StreamConfig& config) {
  const rma::Group& group = config.team->group;
  Backend& backend = *config.team->backend;
  const std::size_t readers = readers_of(config);
  const std::span ranks(static_cast<int*>(reserve_private(backend, readers * sizeof(int))), readers);
  int rank = 0;
  for (int& reader : ranks) {
    if (rank == config.peer) ++rank;
    reader = rank++;
  }
  const auto is_rectangle = [&](std::span<const int> part) {
    const auto core_of = [&](int member) { return group.core(member); };
    return rma::multicast_to(*group.chip, group.core(config.peer), part, core_of).has_value();
  };
  if (is_rectangle(ranks)) return {ranks, {}};
  std::size_t cut = readers - 1;
  while (cut > 0 && group.tile(ranks[cut - 1]).y == group.tile(ranks.back()).y) --cut;
  if (is_rectangle(ranks.first(cut)) && is_rectangle(ranks.subspan(cut))) {
    return {ranks.first(cut), ranks.subspan(cut)};
  }
  backend.arena().release(ranks.data());
  return {};
}

void release(Backend& backend, const std::array<std::span<const int>, 2>& rectangles) {
  backend.arena().release(const_cast<int*>(rectangles.front().data()));
}

/// Readers withhold up to a quarter of the ring, so two chunks let the writer lead by more than one.
/// Memory off the chip is plentiful, and a longer ring there spares reads of the credits.
std::size_t ring_bytes_for(const StreamConfig& config, std::size_t chunk_bytes, bool multicasts) {
  constexpr std::size_t most = std::size_t{1} << 20U;
  constexpr std::size_t line = mpb::max_line_bytes;
  const std::size_t least = multicasts ? 2048 : 2048 * std::max<std::size_t>(readers_of(config), 4);
  return (std::max(2 * std::min(chunk_bytes, most / 2), std::min(least, most)) + line - 1) / line *
         line;
}

}  // namespace

bool suits_ring(const StreamConfig& config) {
  const TeamState& team = *config.team;
  const mpb::Chip& chip = team.backend->chip();
  const bool collective = config.kind.collective();
  const bool alone = collective ? team.group.size == 1 : config.peer == team.rank;
  if (config.kind.op != collectives::Op::broadcast || team.bridge != nullptr || alone ||
      !chip.capabilities.remote_memory) {
    return false;
  }
  // Caches show that memory is off the chip, and so large.
  if (!chip.capabilities.posted_writes) {
    return chip.topology.has_links() && chip.costs.cache_bytes > 0;
  }
  // With DMA a message already overlaps with computing.
  if (!collective || !chip.capabilities.multicast || !chip.controllers.empty()) return false;
  const auto rectangles = rectangles_of(config);
  release(*team.backend, rectangles);
  return !rectangles.front().empty();
}

std::optional<RingPlace> reserve_ring(const StreamConfig& config, std::size_t chunk_bytes) {
  if (config.kind.end == End::receive) return RingPlace{};
  TeamState& team = *config.team;
  Backend& backend = *team.backend;
  const bool multicasts = backend.chip().capabilities.posted_writes;
  const std::size_t ring_bytes = ring_bytes_for(config, chunk_bytes, multicasts);
  const std::size_t bytes = count_offset(config) + mpb::max_line_bytes + ring_bytes;

  base::Text refusal;
  std::optional<std::size_t> offset;
  if (multicasts || team.rank == writer_of(config)) {
    offset = backend.teams().reserve_remote(multicasts ? &team : nullptr, bytes, refusal);
  }
  if (!config.kind.collective() && !offset) {
    backend.fail("the stream's ", bytes, " bytes do not fit in remote memory: ", refusal);
  }
  if (config.kind.collective() && !multicasts) {
    // No block begins at 0, where the mailboxes lie.
    const auto roots = static_cast<std::size_t>(extremes(team, offset.value_or(0)).most);
    if (roots != 0) offset = roots;
  }
  if (!offset) return std::nullopt;
  return RingPlace{*offset, ring_bytes};
}

mpb::Address RingEnd::credit_of(std::size_t reader) const {
  return {config_.team->group.core(writer_of(config_)),
          static_cast<std::size_t>(place_.offset) + reader * mpb::flag_bytes, mpb::Space::remote};
}

mpb::Address RingEnd::count() const {
  const TeamState& team = *config_.team;
  return {team.group.core(multicasts() ? team.rank : writer_of(config_)),
          static_cast<std::size_t>(place_.offset) + count_offset(config_), mpb::Space::remote};
}

mpb::Address RingEnd::data(std::uint64_t position) const {
  return count() + mpb::max_line_bytes + static_cast<std::size_t>(position % place_.ring_bytes);
}

std::size_t RingEnd::unwrapped(std::uint64_t position, std::size_t bytes) const {
  return std::min(bytes, ring_bytes() - static_cast<std::size_t>(position % place_.ring_bytes));
}

RingWriter::RingWriter(const StreamConfig& config, SendBuffer& send_buffer, RecvBuffer& recv_buffer,
                       RingPlace place)
    : RingEnd(config, send_buffer, recv_buffer, place) {
  if (multicasts()) rectangles_ = rectangles_of(config);
  if (config.kind.collective()) return;
  pending_ = backend().messages().begin_send(*config.team, config.envelope(),
                                             std::as_bytes(std::span(&place_, 1)));
}

void RingWriter::attend() {
  awaited = {};
  advance(false);
}

bool RingWriter::takes_uncopied(std::size_t bytes) {
  // A multicast takes a round trip, which only a whole chunk is worth.
  const std::size_t chunk = send_buffer_.rows().buffer_bytes();
  const bool takes = bytes >= (multicasts() ? chunk : std::min(chunk, shortest_uncopied)) &&
                     bytes <= ring_bytes() && has_room(bytes);
  awaited = {};
  return takes;
}

bool RingWriter::step(bool stalled) {
  if (ended()) return false;
  if (!is_blocked()) retire();
  seal(stalled);
  const std::size_t unsent = send_buffer_.outgoing_rows() * send_buffer_.rows().element_bytes;
  if (unsent > 0) {
    // A chunk that is longer than half of the ring goes in parts.
    const std::size_t bytes = std::min(unsent - sent_of_chunk_, ring_bytes() / 2);
    if (awaited.flag || !has_room(bytes)) return false;
    write({send_buffer_.outgoing() + sent_of_chunk_, bytes});
    sent_of_chunk_ = (sent_of_chunk_ + bytes) % unsent;
    if (sent_of_chunk_ == 0) send_buffer_.sent(send_buffer_.outgoing_rows());
    return true;
  }
  if (!send_buffer_.closed() || under_way()) return false;
  finish();
  return true;
}

bool RingWriter::has_room(std::size_t bytes) {
  while (written_ + bytes > freed_ + ring_bytes()) {
    for (; next_reader_ < readers_of(config_); ++next_reader_) {
      const mpb::Watch watch{credit_of(next_reader_), written_ + bytes - ring_bytes()};
      const mpb::FlagValue credit = access().read_flag(watch.flag);
      if (!watch.met_by(credit)) {
        awaited = watch;
        return false;
      }
      least_credit_ = std::min(least_credit_, credit);
    }
    freed_ = std::exchange(least_credit_, UINT64_MAX);
    next_reader_ = 0;
  }
  return true;
}

void RingWriter::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    mpb::Move move{.from_private = bytes.data(),
                   .to_address = data(written_),
                   .bytes = unwrapped(written_, bytes.size())};
    written_ += move.bytes;
    bytes = bytes.subspan(move.bytes);
    if (bytes.empty()) move.then = {count(), written_};
    deliver(move);
  }
}

void RingWriter::deliver(const mpb::Move& move) {
  if (!multicasts()) return access().move(move);
  for (const std::span<const int> ranks : rectangles_) {
    if (!ranks.empty()) access().multicast(*config_.team, ranks, move);
  }
}

void RingWriter::finish() {
  const mpb::FlagValue last = written_ + last_use;
  if (multicasts()) {
    deliver({.from_private = reinterpret_cast<const std::byte*>(&last),
             .to_address = count(),
             .bytes = sizeof last,
             .registers = mpb::Registers::source});
  } else {
    access().write_flag({count(), last});
  }
  release(backend(), rectangles_);
  backend().teams().release_remote(static_cast<std::size_t>(place_.offset), readers_of(config_));
  end(written_ / send_buffer_.rows().element_bytes);
}

RingReader::RingReader(const StreamConfig& config, SendBuffer& send_buffer, RecvBuffer& recv_buffer,
                       RingPlace place)
    : RingEnd(config, send_buffer, recv_buffer, place) {
  if (config.kind.collective()) return;
  pending_ = backend().messages().begin_receive(*config.team, config.envelope(),
                                                std::as_writable_bytes(std::span(&place_, 1)));
}

void RingReader::attend() {
  advance(false);
  if (!awaited.flag) return;
  seen = access().read_flag(count());
  advance(false);
}

bool RingReader::step(bool /*stalled*/) {
  awaited = {};
  if (ended() || is_blocked()) return false;
  retire();
  if (!waiting_ || wait_is_over()) return false;
  const std::size_t each = recv_buffer_.rows().element_bytes;
  require_within_count(written() / each);
  if (written() != read_) {
    fetch(static_cast<std::size_t>(written() - read_));
  } else if (closed()) {
    finish();
  } else {
    awaited = {count(), seen, mpb::Until::different};
    return false;
  }
  return true;
}

void RingReader::fetch(std::size_t available) {
  const Rows& rows = recv_buffer_.rows();
  // The buffer gets the start of an element that has only partly come.
  const auto begun = static_cast<std::size_t>(read_ % rows.element_bytes);
  const bool direct = begun == 0 && available >= rows.element_bytes &&
                      window_.size() >= std::min(available, shortest_uncopied) &&
                      window_.size() >= rows.element_bytes;
  std::span<std::byte> target =
      direct ? window_ : std::span(recv_buffer_.incoming(), rows.buffer_bytes()).subspan(begun);
  std::size_t bytes = std::min(available, target.size());
  if (begun + bytes >= rows.element_bytes) bytes -= (begun + bytes) % rows.element_bytes;
  for (target = target.first(bytes); !target.empty();) {
    const std::size_t part = unwrapped(read_, target.size());
    access().move({.from_address = data(read_), .to_private = target.data(), .bytes = part});
    read_ += part;
    target = target.subspan(part);
  }
  if (direct) {
    window_ = window_.subspan(bytes);
  } else {
    recv_buffer_.arrived((begun + bytes) / rows.element_bytes);
  }
  if (read_ - published_ >= ring_bytes() / 4) publish(read_);
}

void RingReader::publish(mpb::FlagValue credit) {
  const int rank = config_.team->rank;
  const int reader = config_.kind.collective() ? rank - (rank > config_.peer ? 1 : 0) : 0;
  published_ = read_;
  access().write_flag({credit_of(static_cast<std::size_t>(reader)), credit});
}

void RingReader::finish() {
  const std::size_t each = recv_buffer_.rows().element_bytes;
  if (read_ % each != 0) {
    backend().fail("the stream's ", read_, " bytes are no whole number of elements of ", each);
  }
  publish(read_ + last_use);
  if (multicasts()) backend().teams().release_remote(static_cast<std::size_t>(place_.offset), 0);
  end(read_ / each);
}

}  // namespace tilecast::lib
