// The SCC's two published message protocols, kept as baselines. In RCCE's `rendezvous` the sender
// puts a chunk in its own MPB and signals; the receiver gets it and answers. In iRCCE's `pipelined`
// the chunks alternate between two halves, and the answer comes before the get.
//
// One departure: RCCE keeps a flag at each receiver for each sender. Here a sender names the
// receiver in a flag of its own, which takes as many line accesses and serves any number of cores.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "rma/access/access.hpp"
#include "rma/access/wait_mode.hpp"

namespace tilecast::rma {

/// Blocking, untagged, and both ends must give the same size. An empty message does nothing.
template <mpb::Port P>
class Rendezvous {
 public:
  static constexpr std::uint32_t flag_lines = 2;
  /// `pipelined` needs a line for each half; `rendezvous` can do with one less.
  static constexpr std::uint32_t least_lines = flag_lines + 2;

  /// `lines` are the flags and then the buffer. The flags start as zeros, and a core's are zeros
  /// again when its send returns.
  Rendezvous(P& port, Extent lines, WaitMode mode = WaitMode::block())
      : port_(port),
        mode_(mode),
        line_(port.chip().line_bytes),
        flags_(lines.offset),
        buffer_{lines.offset + flag_lines * line_, lines.bytes - flag_lines * line_} {
    if (lines.bytes <= flag_lines * line_) refuse("rendezvous", least_lines - 1);
  }

  void send(int to, std::span<const std::byte> data) {
    while (!data.empty()) {
      offer(to, cut(data, buffer_.bytes), buffer_.offset);
      await_answer();
    }
  }

  void receive(int from, std::span<std::byte> data) {
    while (!data.empty()) take(from, cut(data, buffer_.bytes), buffer_.offset);
  }

  /// Offers a chunk, takes one, and only then awaits the answer, so no ring of these deadlocks.
  void exchange(int to, std::span<const std::byte> out, int from, std::span<std::byte> in) {
    while (!out.empty() && !in.empty()) {
      offer(to, cut(out, buffer_.bytes), buffer_.offset);
      take(from, cut(in, buffer_.bytes), buffer_.offset);
      await_answer();
    }
    send(to, out);
    receive(from, in);
  }

  void send_pipelined(int to, std::span<const std::byte> data) {
    if (data.size() < pipelined_from_bytes) return send(to, data);
    const std::uint32_t half = half_bytes();
    for (std::uint32_t side = 0; !data.empty(); side = half - side) {
      offer(to, cut(data, half), buffer_.offset + side);
      await_answer();
    }
  }

  /// The answer to one half says that the other has been read. The last answer follows its get,
  /// because it frees the whole buffer.
  void receive_pipelined(int from, std::span<std::byte> data) {
    if (data.size() < pipelined_from_bytes) return receive(from, data);
    const std::uint32_t half = half_bytes();
    std::uint32_t side = 0;
    for (; data.size() > half; side = half - side) {
      await_offer(from);
      answer(from);
      get(from, cut(data, half), buffer_.offset + side);
    }
    take(from, data, buffer_.offset + side);
  }

 private:
  static constexpr std::size_t pipelined_from_bytes = 8192;
  static constexpr mpb::FlagValue clear = 0;
  static constexpr mpb::FlagValue set = 1;

  [[nodiscard]] mpb::Address sent(int sender) const { return {sender, flags_}; }
  [[nodiscard]] mpb::Address ready(int sender) const { return {sender, flags_ + line_}; }
  static mpb::FlagValue naming(int core) { return static_cast<mpb::FlagValue>(core) + 1; }

  template <class Byte>
  static std::span<Byte> cut(std::span<Byte>& data, std::size_t most) {
    const std::span<Byte> chunk = data.first(std::min(data.size(), most));
    data = data.subspan(chunk.size());
    return chunk;
  }

  std::uint32_t half_bytes() {
    if (buffer_.bytes < 2 * line_) refuse("pipelined", least_lines);
    return buffer_.bytes / line_ / 2 * line_;
  }

  [[noreturn]] void refuse(const char* protocol, std::uint32_t lines) {
    fail(port_, protocol, " needs ", lines * line_, " free bytes of MPB");
  }

  void offer(int to, std::span<const std::byte> chunk, std::uint32_t offset) {
    const int self = port_.core();
    move(port_, {.from_private = chunk.data(), .to_mpb = {self, offset}, .bytes = chunk.size()});
    port_.write_flag({sent(self), naming(to)});
  }

  void await_answer() { consume(ready(port_.core()), set); }
  void await_offer(int from) { consume(sent(from), naming(port_.core())); }
  void answer(int from) { port_.write_flag({ready(from), set}); }

  void consume(mpb::Address flag, mpb::FlagValue value) {
    mode_.await(port_, {flag, value, mpb::Until::equal});
    port_.write_flag({flag, clear});
  }

  void get(int from, std::span<std::byte> chunk, std::uint32_t offset) {
    move(port_, {.from_mpb = {from, offset}, .to_private = chunk.data(), .bytes = chunk.size()});
  }

  void take(int from, std::span<std::byte> chunk, std::uint32_t offset) {
    await_offer(from);
    get(from, chunk, offset);
    answer(from);
  }

  P& port_;
  WaitMode mode_;
  std::uint32_t line_;
  std::uint32_t flags_;
  Extent buffer_;
};

}  // namespace tilecast::rma
