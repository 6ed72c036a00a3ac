// Turning the wheel.
#include "emulator/kernel/event_queue.hpp"

#include <algorithm>
#include <bit>

namespace tilecast::emulator {

[[gnu::flatten]] void EventQueue::run() {
  for (;;) {
    if (due_count_ == 0) {
      if (on_wheel_ == 0 && off_wheel_.empty()) return;
      std::uint64_t next = on_wheel_ != 0 ? next_on_wheel() : UINT64_MAX;
      if (!off_wheel_.empty()) next = std::min(next, period_of(off_wheel_.top().time));
      if (next > current_) begin_period(next);
    }
    const Event event = take_earliest();
    now_ = event.time;
    event.agent->act();
  }
}

void EventQueue::schedule_off_wheel(const Event& event) { off_wheel_.push(event); }

void EventQueue::add_spare() {
  spare_ = &nodes_.emplace_back();
  due_.emplace_back();
}

std::uint64_t EventQueue::next_on_wheel() const {
  for (std::uint64_t period = current_ + 1;; period = (period | (word_bits - 1)) + 1) {
    const std::uint64_t bits = occupied_[period % periods / word_bits] >> period % word_bits;
    if (bits != 0) return period + static_cast<unsigned>(std::countr_zero(bits));
  }
}

void EventQueue::begin_period(std::uint64_t period) {
  current_ = period;
  occupied_[period % periods / word_bits] &= ~(std::uint64_t{1} << period % word_bits);
  // Most lists are short, and nearly in order.
  constexpr std::size_t short_list = 24;
  Event* const due = due_.data();
  std::size_t count = 0;
  for (Node* node = std::exchange(lists_[period % periods], nullptr); node != nullptr; ++count) {
    std::size_t place = count;
    for (; place - 1 < short_list && node->event > due[place - 1]; --place)
      due[place] = due[place - 1];
    due[place] = node->event;
    Node* const spent = std::exchange(node, node->next);
    spent->next = std::exchange(spare_, spent);
  }
  on_wheel_ -= count;
  due_count_ = count;
  if (count > short_list) sort_due();
}

[[gnu::noinline]] void EventQueue::sort_due() {
  std::sort(due_.data(), due_.data() + due_count_, std::greater());
}

EventQueue::Event EventQueue::take_earliest() {
  if (!off_wheel_.empty() && (due_count_ == 0 || due_[due_count_ - 1] > off_wheel_.top())) {
    const Event event = off_wheel_.top();
    off_wheel_.pop();
    return event;
  }
  const Event* const event = &due_[--due_count_];
  // On a large chip an agent has left the host's cache since it last acted.
  const auto* const next = reinterpret_cast<const char*>((event - (due_count_ > 0 ? 1 : 0))->agent);
#pragma GCC unroll 4
  for (std::size_t at = 0; at < 256; at += 64) __builtin_prefetch(next + at);
  return *event;
}

}  // namespace tilecast::emulator
