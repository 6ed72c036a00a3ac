#include "collectives/executor/chunk_iterator.hpp"

#include <algorithm>
#include <cstdint>
#include <type_traits>

namespace tilecast::collectives {
namespace {

std::size_t length(const Send& send) { return send.block.bytes; }
std::size_t length(const Receive& receive) { return receive.into.bytes; }

}  // namespace

template <class Item>
std::span<const Item> ChunkIterator::LoadedStep::items() const {
  if constexpr (std::is_same_v<Item, Send>) {
    return sends;
  } else {
    return receives;
  }
}

bool ChunkIterator::LoadedStep::copy(const Step& step) {
  if (step.sends().size() > few || step.receives().size() > few) return false;
  sends = {copied_sends.data(), std::ranges::copy(step.sends(), copied_sends.data()).out};
  receives = {copied_receives.data(),
              std::ranges::copy(step.receives(), copied_receives.data()).out};
  next = step.next();
  return true;
}

const ChunkIterator::LoadedStep& ChunkIterator::load_step(std::size_t index, std::size_t place) {
  LoadedStep& loaded = loaded_[place];
  if (LoadedStep::few > 0 && shared_ != nullptr) {
    schedule_->step(*problem_, rank_, index, *shared_);
    if (loaded.copy(*shared_)) return loaded;
  }
  Step& step = storage_[place];
  schedule_->step(*problem_, rank_, index, step);
  if (step.overflowed()) steps_ = 0;
  loaded.sends = step.sends();
  loaded.receives = step.receives();
  loaded.next = step.next();
  return loaded;
}

template <class Item>
void ChunkIterator::load(Cursor& cursor, const Cursor& other, std::size_t index) {
  cursor = {.index = index, .tick = std::uint64_t{index} * ticks_per_step_};
  if (index >= steps_) return;
  if (other.step != nullptr && other.index == index) {
    cursor.step = other.step;
  } else {
    cursor.step = &load_step(index, other.step == loaded_.data() ? 1 : 0);
  }
  for (const Item& item : cursor.step->items<Item>()) {
    cursor.longest = std::max(cursor.longest, length(item));
  }
}

/// Moves a cursor on to the first item, from where it is, that has a chunk in its tick.
template <class Item>
const Item* ChunkIterator::seek(Cursor& cursor, const Cursor& other) {
  while (cursor.index < steps_) {
    const std::span<const Item> all = cursor.step->items<Item>();
    for (; cursor.item < all.size(); ++cursor.item) {
      if (cursor.offset == 0 || cursor.offset < length(all[cursor.item])) return &all[cursor.item];
    }
    if (cursor.longest - cursor.offset > chunk_) {
      cursor.offset += chunk_;
      cursor.item = 0;
      ++cursor.tick;
    } else {
      load<Item>(cursor, other, std::max(cursor.step->next, cursor.index + 1));
    }
  }
  return nullptr;
}

void ChunkIterator::begin(const Schedule& schedule, const Problem& problem, const Buffers& buffers,
                          int rank, std::uint32_t signal_cells) {
  const Shape shape = schedule.shape(problem);
  schedule_ = &schedule;
  problem_ = &problem;
  buffers_ = &buffers;
  rank_ = rank;
  pushes_ = problem.group->chip->capabilities.posted_writes &&
            (shape.longest != 0 || static_cast<std::uint32_t>(shape.in_lanes) <= signal_cells);
  steps_ = shape.steps;
  slack_ = shape.slack;
  chunk_ = schedule.parameters.chunk;
  ticks_per_step_ = shape.longest <= chunk_ ? 1 : (shape.longest - 1) / chunk_ + 1;
  const int lanes = pushes_ ? shape.in_lanes : shape.out_lanes;
  plan_ = {.ticks = std::uint64_t{steps_} * ticks_per_step_,
           .chunk = std::min(chunk_, shape.longest),
           .lanes = static_cast<std::uint32_t>(lanes),
           .hears_from_all = hears_from_all(problem, rank),
           .on_credit_line = shape.longest == 0 && !pushes_,
           .multicasts = shape.multicasts,
           .put_lead = shape.put_lead,
           .may_hold = shape.buffers_transients && ticks_per_step_ == 1};
  rewind();
}

void ChunkIterator::rewind() {
  load<Send>(sends_, Cursor{}, 0);
  load<Receive>(receives_, sends_, 0);
  find_send();
  find_recv();
}

void ChunkIterator::pop_send() {
  sends_.item += readers_.size();
  find_send();
}

void ChunkIterator::pop_recv() {
  ++receives_.item;
  find_recv();
}

std::uint32_t ChunkIterator::lane_of(const Endpoint& endpoint) const {
  return static_cast<std::uint32_t>(pushes_ ? endpoint.lanes.in : endpoint.lanes.out);
}

Block ChunkIterator::chunk_of(const Block& block, std::size_t offset) const {
  return {block.buffer, block.offset + offset, std::min(chunk_, block.bytes - offset)};
}

void ChunkIterator::find_send() {
  const Send* first = seek<Send>(sends_, receives_);
  if (first == nullptr) return;
  const std::span<const Send> rest = sends_.step->sends.subspan(sends_.item);
  std::size_t count = 1;
  while (!pushes_ && count < rest.size() &&
         rest[count].endpoint.lanes.out == first->endpoint.lanes.out) {
    ++count;
  }
  readers_ = rest.first(count);
  send_ = {.block = chunk_of(first->block, sends_.offset),
           .tick = sends_.tick,
           .lane = lane_of(first->endpoint),
           .peer = first->endpoint.peer,
           .hint = first->endpoint.hint,
           .put = first->endpoint.path == Path::put,
           .target = first->endpoint.far_offset + sends_.offset};
}

void ChunkIterator::find_recv() {
  const Receive* receive = seek<Receive>(receives_, sends_);
  if (receive == nullptr) return;
  recv_ = {.into = chunk_of(receive->into, receives_.offset),
           .operand = chunk_of(receive->operand, receives_.offset),
           .tick = receives_.tick,
           .lane = lane_of(receive->endpoint),
           .peer = receive->endpoint.peer,
           .combine = receive->combine,
           .put = receive->endpoint.path == Path::put,
           .transient = receive->transient,
           .source = receive->source,
           .skipped = receives_.offset,
           .stride = receive->stride};
}

bool ChunkIterator::awaits_receive(std::size_t item) const {
  if (sends_.index <= receives_.index + slack_) return false;
  // A signal must follow all earlier receives, and the steps between the cursors are not loaded.
  if (send_.block.bytes == 0 || receives_.step->next + slack_ < sends_.index) return true;
  const std::span<const Receive> receives = receives_.step->receives;
  // Backwards, because a chain of combinations into one block ends last.
  for (std::size_t i = receives.size(); i-- > 0;) {
    const Block& into = receives[i].into;
    const std::size_t done = receives_.offset + (i < item ? chunk_ : 0);
    if (done < into.bytes && overlap(buffers_->at(send_.block), send_.block.bytes,
                                     buffers_->at(into) + done, into.bytes - done)) {
      return true;
    }
  }
  return false;
}

bool ChunkIterator::recv_is_transient() const {
  const Receive& receive = receives_.step->receives[receives_.item];
  if (!receive.transient) return false;
  const Block& into = receive.into;
  std::size_t readers = 0;
  for (const Send& send : sends_.step->sends) {
    if (overlap(buffers_->at(send.block), send.block.bytes, buffers_->at(into), into.bytes)) {
      ++readers;
    }
  }
  return readers == readers_.size();
}

}  // namespace tilecast::collectives
