// The event loop, which advances the timing wheel bucket by bucket.
#include "emulator/events/event_queue.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace tilecast::emulator {

[[gnu::flatten]] void EventQueue::run() {
  for (;;) {
    if (due_count_ == 0) {
      if (on_wheel_ == 0 && overflow_.empty()) return;
      std::uint64_t next = on_wheel_ != 0 ? next_on_wheel() : UINT64_MAX;
      if (!overflow_.empty()) next = std::min(next, bucket_of(overflow_.top().time));
      if (next > current_) open_bucket(next);
    }
    const Event event = pop_earliest();
    now_ = event.time;
    event.handler->handle_event();
  }
}

void EventQueue::schedule_overflow(const Event& event) { overflow_.push(event); }

void EventQueue::grow_pool() {
  free_list_ = &nodes_.emplace_back();
  due_.emplace_back();
}

std::uint64_t EventQueue::next_on_wheel() const {
  for (std::uint64_t bucket = current_ + 1;; bucket = (bucket | (word_bits - 1)) + 1) {
    const std::uint64_t bits = occupied_[bucket % buckets / word_bits] >> bucket % word_bits;
    if (bits != 0) return bucket + static_cast<unsigned>(std::countr_zero(bits));
  }
}

void EventQueue::open_bucket(std::uint64_t bucket) {
  current_ = bucket;
  occupied_[bucket % buckets / word_bits] &= ~(std::uint64_t{1} << bucket % word_bits);
  // Most lists are short, and nearly in order.
  constexpr std::size_t short_list = 24;
  Event* const due = due_.data();
  std::size_t count = 0;
  for (Node* node = std::exchange(lists_[bucket % buckets], nullptr); node != nullptr; ++count) {
    std::size_t index = count;
    for (; index - 1 < short_list && node->event > due[index - 1]; --index)
      due[index] = due[index - 1];
    due[index] = node->event;
    Node* const freed = std::exchange(node, node->next);
    freed->next = std::exchange(free_list_, freed);
  }
  on_wheel_ -= count;
  due_count_ = count;
  if (count > short_list) sort_due();
}

[[gnu::noinline]] void EventQueue::sort_due() {
  std::sort(due_.data(), due_.data() + due_count_, std::greater());
}

EventQueue::Event EventQueue::pop_earliest() {
  if (!overflow_.empty() && (due_count_ == 0 || due_[due_count_ - 1] > overflow_.top())) {
    const Event event = overflow_.top();
    overflow_.pop();
    return event;
  }
  const Event* const event = &due_[--due_count_];
  // On a large chip, the next handler has probably left the host's cache since its last event.
  const auto* const next =
      reinterpret_cast<const char*>((event - (due_count_ > 0 ? 1 : 0))->handler);
#pragma GCC unroll 4
  for (std::size_t at = 0; at < 256; at += 64) __builtin_prefetch(next + at);
  return *event;
}

}  // namespace tilecast::emulator
