// The SCC's two published message protocols, kept as baselines. In RCCE's `rendezvous` the sender
// puts a chunk in its own MPB and signals; the receiver gets it and acknowledges. In iRCCE's
// `pipelined` the chunks alternate between two halves, and the acknowledgement precedes the get.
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
      put_chunk(to, next_chunk(data, buffer_.bytes), buffer_.offset);
      await_ack();
    }
  }

  void receive(int from, std::span<std::byte> data) {
    while (!data.empty()) get_chunk(from, next_chunk(data, buffer_.bytes), buffer_.offset);
  }

  /// Puts a chunk, gets one, and only then awaits the acknowledgement, so no ring of these
  /// deadlocks.
  void exchange(int to, std::span<const std::byte> out, int from, std::span<std::byte> in) {
    while (!out.empty() && !in.empty()) {
      put_chunk(to, next_chunk(out, buffer_.bytes), buffer_.offset);
      get_chunk(from, next_chunk(in, buffer_.bytes), buffer_.offset);
      await_ack();
    }
    send(to, out);
    receive(from, in);
  }

  void send_pipelined(int to, std::span<const std::byte> data) {
    if (data.size() < pipelined_from_bytes) return send(to, data);
    const std::uint32_t half = half_bytes();
    for (std::uint32_t side = 0; !data.empty(); side = half - side) {
      put_chunk(to, next_chunk(data, half), buffer_.offset + side);
      await_ack();
    }
  }

  /// Acknowledging one half says that the other has been read. The last acknowledgement follows its
  /// get, because it frees the whole buffer.
  void receive_pipelined(int from, std::span<std::byte> data) {
    if (data.size() < pipelined_from_bytes) return receive(from, data);
    const std::uint32_t half = half_bytes();
    std::uint32_t side = 0;
    for (; data.size() > half; side = half - side) {
      await_chunk(from);
      acknowledge(from);
      get(from, next_chunk(data, half), buffer_.offset + side);
    }
    get_chunk(from, data, buffer_.offset + side);
  }

 private:
  static constexpr std::size_t pipelined_from_bytes = 8192;
  static constexpr mpb::FlagValue clear = 0;
  static constexpr mpb::FlagValue set = 1;

  [[nodiscard]] mpb::Address sent(int sender) const { return {sender, flags_}; }
  [[nodiscard]] mpb::Address ready(int sender) const { return {sender, flags_ + line_}; }
  static mpb::FlagValue sent_to(int core) { return static_cast<mpb::FlagValue>(core) + 1; }

  template <class Byte>
  static std::span<Byte> next_chunk(std::span<Byte>& data, std::size_t most) {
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

  void put_chunk(int to, std::span<const std::byte> chunk, std::uint32_t offset) {
    const int self = port_.core();
    move(port_,
         {.from_private = chunk.data(), .to_address = {self, offset}, .bytes = chunk.size()});
    port_.write_flag({sent(self), sent_to(to)});
  }

  void await_ack() { consume(ready(port_.core()), set); }
  void await_chunk(int from) { consume(sent(from), sent_to(port_.core())); }
  void acknowledge(int from) { port_.write_flag({ready(from), set}); }

  void consume(mpb::Address flag, mpb::FlagValue value) {
    mode_.await(port_, {flag, value, mpb::Until::equal});
    port_.write_flag({flag, clear});
  }

  void get(int from, std::span<std::byte> chunk, std::uint32_t offset) {
    move(port_,
         {.from_address = {from, offset}, .to_private = chunk.data(), .bytes = chunk.size()});
  }

  void get_chunk(int from, std::span<std::byte> chunk, std::uint32_t offset) {
    await_chunk(from);
    get(from, chunk, offset);
    acknowledge(from);
  }

  P& port_;
  WaitMode mode_;
  std::uint32_t line_;
  std::uint32_t flags_;
  Extent buffer_;
};

}  // namespace tilecast::rma
