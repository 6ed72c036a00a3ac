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

bool has_dma(const StreamConfig& config) {
  return config.team->backend->chip().capabilities.dma_ports > 0;
}
bool multicasts(const StreamConfig& config) { return has_dma(config) && config.kind.collective(); }

std::size_t readers_of(const StreamConfig& config) {
  return config.kind.collective() ? static_cast<std::size_t>(config.team->group.size) - 1 : 1;
}

RingBlock block_at(const StreamConfig& config, int rank, RingPlace place) {
  return {config.team->group.core(rank), place, readers_of(config)};
}

/// The readers of a broadcast, as the ranks of two multicasts, of which the second may have none.
/// That covers a team whose last row is partial. They lie in the arena, and the first is their
/// owner. Both are empty, and nothing is kept, if the team has any other shape.
std::array<std::span<const int>, 2> rectangles_of(const StreamConfig& config) {
  const rma::Group& group = config.team->group;
  Backend& backend = *config.team->backend;
  const std::size_t readers = readers_of(config);
  const std::span ranks(static_cast<int*>(reserve_private(backend, readers * sizeof(int))),
                        readers);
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

/// Readers withhold a quarter of the ring, or half of a long one, so the writer can lead by a
/// chunk. A longer ring spares accesses to the credits, and memory off the chip is plentiful.
std::size_t ring_bytes_for(const StreamConfig& config, std::size_t chunk_bytes) {
  constexpr std::size_t most = std::size_t{1} << 20U;  // Unless two chunks are more.
  const std::size_t least = has_dma(config)
                                ? std::min(config.team->backend->chip().mpb_bytes / 16, 8192U)
                                : 2048 * std::max<std::size_t>(readers_of(config), 8);
  return RingBlock::whole_lines(std::max(2 * chunk_bytes, std::min(least, most)));
}

}  // namespace

bool suits_ring(const StreamConfig& config) {
  const TeamState& team = *config.team;
  const mpb::Chip& chip = team.backend->chip();
  const bool collective = config.kind.collective();
  const bool alone = collective ? team.group.size == 1 : config.peer == team.rank;
  if (config.kind.op != collectives::Op::broadcast || team.bridge != nullptr || alone ||
      !chip.capabilities.remote_memory || !chip.topology.has_links()) {
    return false;
  }
  // Caches show that memory is off the chip, and so large.
  if (!has_dma(config)) return chip.costs.cache_bytes > 0;
  if (!chip.controllers.empty()) return false;
  if (!collective) return true;
  if (!chip.capabilities.multicast) return false;
  const auto rectangles = rectangles_of(config);
  release(*team.backend, rectangles);
  return !rectangles.front().empty();
}

std::optional<RingPlace> reserve_ring(const StreamConfig& config, std::size_t chunk_bytes) {
  TeamState& team = *config.team;
  Backend& backend = *team.backend;
  const bool collective = config.kind.collective();
  const bool writes = collective ? team.rank == config.peer : config.kind.end == End::send;
  const std::size_t ring_bytes = ring_bytes_for(config, chunk_bytes);
  const std::size_t bytes = RingBlock::bytes_for(ring_bytes, readers_of(config));

  base::Text refusal;
  std::optional<std::size_t> offset;
  if (writes || has_dma(config)) {
    offset = backend.teams().reserve_remote(multicasts(config) ? &team : nullptr, bytes, refusal);
  }
  if (!collective && !offset) {
    if (!writes) return RingPlace{};
    backend.fail("the stream's ", bytes, " bytes do not fit in remote memory: ", refusal);
  }
  if (collective && !has_dma(config)) {
    // No block begins at 0, where the mailboxes lie.
    const auto roots = static_cast<std::size_t>(extremes(team, offset.value_or(0)).most);
    if (roots != 0) offset = roots;
  }
  if (!offset) return std::nullopt;
  return RingPlace{*offset, ring_bytes};
}

RingWriter::RingWriter(const StreamConfig& config, SendBuffer& send_buffer, RecvBuffer& recv_buffer,
                       RingPlace place)
    : Transport(config, send_buffer, recv_buffer),
      place_(place),
      own_(block_at(config, config.team->rank, place)) {
  if (multicasts(config)) rectangles_ = rectangles_of(config);
  if (config.kind.collective()) return;
  if (StagingWriter::suits(backend().chip(), own_)) staging_.emplace(backend(), own_);
  pending_ = backend().messages().begin_send(*config.team, config.envelope(),
                                             std::as_bytes(std::span(&place_, 1)));
}

bool RingWriter::attend() {
  awaited = {};
  return advance(false);
}

bool RingWriter::takes_uncopied(std::size_t bytes) {
  // A transfer by DMA is complete after a round trip, which only a whole chunk is worth.
  const std::size_t chunk = send_buffer_.rows().buffer_bytes();
  const bool takes = bytes >= (has_dma(config_) ? chunk : std::min(chunk, shortest_uncopied)) &&
                     bytes <= own_.ring_bytes() && has_room(bytes);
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
    const std::size_t bytes = std::min(unsent - sent_of_chunk_, own_.ring_bytes() / 2);
    if (awaited.flag || !has_room(bytes)) return false;
    write({send_buffer_.outgoing() + sent_of_chunk_, bytes},
          sent_of_chunk_ + bytes < send_buffer_.outgoing_bytes());
    sent_of_chunk_ = (sent_of_chunk_ + bytes) % unsent;
    if (sent_of_chunk_ == 0) send_buffer_.sent(send_buffer_.outgoing_rows());
    return true;
  }
  if (!send_buffer_.closed() || pending_ != nullptr) return false;
  if (staging_) staging_->finish();
  staging_.reset();
  finish();
  return true;
}

bool RingWriter::has_room(std::size_t bytes) {
  while (written_ + bytes > freed_ + own_.ring_bytes()) {
    for (; next_reader_ < readers_of(config_); ++next_reader_) {
      const mpb::Watch watch{own_.credit(next_reader_), written_ + bytes - own_.ring_bytes()};
      const mpb::FlagValue credit = backend().access().read_flag(watch.flag);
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

mpb::FlagValue RingWriter::count() const {
  return count_of(written_, staging_ ? staging_->staged() : Staged::nothing);
}

std::span<const std::byte> RingWriter::stage(std::span<const std::byte> bytes) {
  if (!staging_) return bytes;
  // The end of the stream would only spill it.
  const std::size_t staged = staging_->write(bytes, !send_buffer_.closed());
  written_ += staged;
  if (staged == bytes.size()) backend().access().write_flag({own_.count(), count()});
  return bytes.subspan(staged);
}

void RingWriter::write(std::span<const std::byte> bytes, bool stays) {
  const bool forwarded = forwards();
  bytes = stage(bytes);
  while (!bytes.empty()) {
    const std::uint64_t position = written_;
    mpb::Move move{.from_private = bytes.data(),
                   .to_address = own_.data(position),
                   .bytes = own_.unwrapped(position, bytes.size())};
    written_ += move.bytes;
    bytes = bytes.subspan(move.bytes);
    if (!forwarded) {
      if (bytes.empty()) move.then = {own_.count(), count()};
      multicasts(config_) ? multicast(move) : backend().access().move(move);
      continue;
    }
    if (!stays) {
      // DMA reads this core's ring instead, whose credits keep the bytes until they have arrived.
      backend().access().move(move);
      move = {.from_address = move.to_address, .bytes = move.bytes};
    }
    move.to_address = readers_->data(position);
    move.then = {readers_->count(), count()};
    complete_put();
    put_ = backend().access().begin_move(*config_.team, move);
  }
}

void RingWriter::multicast(const mpb::Move& move) {
  for (const std::span<const int> ranks : rectangles_) {
    if (!ranks.empty()) backend().access().multicast(*config_.team, ranks, move);
  }
}

bool RingWriter::forwards() {
  if (readers_ || !has_dma(config_) || multicasts(config_)) return readers_.has_value();
  const mpb::FlagValue offset = backend().access().read_flag(own_.readers_offset());
  if (offset == 0) return false;
  readers_ = block_at(config_, config_.peer, {offset, place_.ring_bytes});
  backend().access().write_flag({own_.count(), count() + rest_forwarded});
  return true;
}

/// Two puts that are under way at once might land in either order.
void RingWriter::complete_put() {
  if (put_ != nullptr) backend().requests().retire(*std::exchange(put_, nullptr));
}

void RingWriter::finish() {
  const mpb::FlagValue last = count() + last_use;
  complete_put();
  if (multicasts(config_)) {
    multicast({.from_private = reinterpret_cast<const std::byte*>(&last),
               .to_address = own_.count(),
               .bytes = sizeof last,
               .registers = mpb::Registers::source});
  } else {
    backend().access().write_flag({readers_.value_or(own_).count(), last});
  }
  release(backend(), rectangles_);
  backend().teams().release_remote(own_.offset(), readers_of(config_));
  end(written_ / send_buffer_.rows().element_bytes);
}

RingReader::RingReader(const StreamConfig& config, SendBuffer& send_buffer, RecvBuffer& recv_buffer,
                       RingPlace place)
    : Transport(config, send_buffer, recv_buffer), own_place_(place) {
  if (config.kind.collective()) {
    writers_ = block_at(config, config.peer, place);
    source_ = multicasts(config) ? block_at(config, config.team->rank, place) : writers_;
    return;
  }
  pending_ = backend().messages().begin_receive(
      *config.team, config.envelope(), std::as_writable_bytes(std::span(&writers_place_, 1)));
}

void RingReader::meet_writer() {
  retire();
  source_ = writers_ = block_at(config_, config_.peer, writers_place_);
  if (own_place_.ring_bytes < writers_place_.ring_bytes) return;
  backend().access().write_flag({writers_.readers_offset(), own_place_.offset});
}

bool RingReader::attend() {
  const bool fetched = advance(false);
  if (!awaited.flag) return fetched;
  seen = std::max(seen, staging_.read_count(backend(), source_, read_));
  return advance(false) || fetched;
}

bool RingReader::step(bool /*stalled*/) {
  awaited = {};
  if (ended() || is_blocked()) return false;
  if (pending_ != nullptr) meet_writer();
  if (!waiting_ || wait_is_over()) return false;
  const std::uint64_t written = written_in(seen);
  require_within_count(written / recv_buffer_.rows().element_bytes);
  if (written != read_) {
    fetch(static_cast<std::size_t>(written - read_));
  } else if (seen >= last_use) {
    finish();
  } else if (seen >= rest_forwarded) {
    source_ = block_at(config_, config_.team->rank, {own_place_.offset, writers_place_.ring_bytes});
    seen -= rest_forwarded;
  } else {
    awaited = {source_.count(), seen + 1};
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
  staging_.read(backend(), source_, seen, read_, target.first(bytes));
  read_ += bytes;
  if (direct) {
    window_ = window_.subspan(bytes);
  } else {
    recv_buffer_.arrived((begun + bytes) / rows.element_bytes);
  }
  const std::size_t ring_bytes = source_.ring_bytes();
  if (read_ - published_ >= ring_bytes / (ring_bytes / 4 >= rows.buffer_bytes() ? 2 : 4)) {
    publish(read_);
  }
}

void RingReader::publish(mpb::FlagValue credit) {
  const int rank = config_.team->rank;
  const int reader = config_.kind.collective() ? rank - (rank > config_.peer ? 1 : 0) : 0;
  published_ = read_;
  backend().access().write_flag({writers_.credit(static_cast<std::size_t>(reader)), credit});
}

void RingReader::finish() {
  const std::size_t each = recv_buffer_.rows().element_bytes;
  if (read_ % each != 0) {
    backend().fail("the stream's ", read_, " bytes are no whole number of elements of ", each);
  }
  publish(read_ + last_use);
  if (has_dma(config_) && own_place_.ring_bytes > 0) {
    backend().teams().release_remote(static_cast<std::size_t>(own_place_.offset), 0);
  }
  end(read_ / each);
}

}  // namespace tilecast::lib
