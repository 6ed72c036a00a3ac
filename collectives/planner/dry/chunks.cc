#include "collectives/planner/dry/chunks.hpp"

#include <algorithm>

namespace tilecast::collectives {

void DryChunks::rewind() {
  for (int rank = 0; rank < problem_.size(); ++rank) {
    cores_[rank] = {steps_.first<Send>(rank), steps_.first<Receive>(rank)};
  }
}

BufferSpan DryChunks::range_of(int rank, const Block& block, std::size_t offset,
                               std::size_t bytes) const {
  const Operation& op = operation(problem_.op);
  std::size_t start = block.offset + offset;
  if (block.buffer == Buffer::scratch) {
    start += problem_.bytes * to_size(problem_.size());
  } else if (has_blocks(problem_.op) &&
             !has_all_blocks(block.buffer == Buffer::input ? op.in : op.out)) {
    start += problem_.bytes * to_size(rank);
  }
  return {start, start + std::min(bytes, block.bytes - offset)};
}

std::span<const Send> DryChunks::readers(int rank) {
  const DryCursor& cursor = cores_[rank].sends;
  const std::span<const Send> rest = steps_.step(rank, cursor.step).sends().subspan(cursor.item);
  return {rest.begin(), std::ranges::find_if(rest, [&](const Send& send) {
            return send.endpoint.lanes.out != rest.front().endpoint.lanes.out;
          })};
}

BufferSpan DryChunks::sent_bytes(int rank) {
  return range_of(rank, next_send(rank).block, cores_[rank].sends.offset, steps_.chunk());
}

void DryChunks::pop_sends(int rank, std::size_t count) {
  passed_ += count;
  steps_.advance<Send>(rank, cores_[rank].sends, count);
}

BufferSpan DryChunks::received_bytes(int rank) {
  return range_of(rank, next_receive(rank).into, cores_[rank].receives.offset, steps_.chunk());
}

bool DryChunks::receive_is_in_place(int rank) {
  const Receive& receive = next_receive(rank);
  return receive.endpoint.peer == Receive::local && receive.combine == Combine::none &&
         range_of(rank, receive.source, 0, 0) == range_of(rank, receive.into, 0, 0);
}

void DryChunks::pop_receive(int rank) {
  ++passed_;
  steps_.advance<Receive>(rank, cores_[rank].receives);
}

bool DryChunks::send_awaits_receive(int rank, std::size_t item) {
  const auto& [sends, receives] = cores_[rank];
  if (sends.step <= receives.step + slack_) return false;
  const BufferSpan source = sent_bytes(rank);
  if (source.bytes() == 0 || steps_.next_busy(rank, receives.step) + slack_ < sends.step) {
    return true;
  }
  const std::span<const Receive> all = steps_.step(rank, receives.step).receives();
  for (std::size_t i = all.size(); i-- > 0;) {
    const Block& into = all[i].into;
    const std::size_t done = receives.offset + (i < item ? steps_.chunk() : 0);
    if (done < into.bytes && source.overlaps(range_of(rank, into, done, into.bytes))) return true;
  }
  return false;
}

bool DryChunks::send_relays_receive(int rank) {
  const auto& [sends, receives] = cores_[rank];
  return sending(rank) && sends.step > receives.step && sent_bytes(rank) == received_bytes(rank) &&
         !send_awaits_receive(rank, receives.item + 1);
}

bool DryChunks::receive_is_transient(int rank) {
  const Receive& receive = next_receive(rank);
  if (!receive.transient) return false;
  const BufferSpan into = range_of(rank, receive.into, 0, receive.into.bytes);
  const auto reads_it = [&](const Send& send) {
    return range_of(rank, send.block, 0, send.block.bytes).overlaps(into);
  };
  return std::ranges::count_if(steps_.step(rank, cores_[rank].sends.step).sends(), reads_it) ==
         std::ssize(readers(rank));
}

}  // namespace tilecast::collectives
