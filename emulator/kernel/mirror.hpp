// The kernel's copy of the buffers of a call in which a core runs ahead. It does to them what the
// core's port would have done to the buffers themselves.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "emulator/hardware/move_info.hpp"
#include "emulator/port/command_buffer.hpp"

namespace tilecast::emulator {

class Mirror {
 public:
  /// `body` is that of `Opcode::begin_mirror`.
  void begin(std::span<const std::byte> body);
  /// Returns these bytes of it. They last until the next `begin`.
  std::span<const std::byte> end(PrivateRange result);

  [[nodiscard]] bool is_open() const { return open_; }

  /// The core has read the line of a flag.
  void cache_line(std::span<const std::byte> line) {
    std::memcpy(line_.data(), line.data(), line.size());
    line_mask_ = line.size() - 1;
  }

  /// Copies or folds. `read` is the source if the move reads an address. `for_address` gets the
  /// bytes for the move's target, if it has one.
  void move(const MoveInfo& info, std::span<const std::byte> read,
            std::vector<std::byte>& for_address);

 private:
  [[nodiscard]] std::byte* at(PrivateRange range);

  bool open_ = false;
  std::array<PrivateRange, 3> buffers_;
  mpb::Combiner::Kernel kernel_ = nullptr;
  std::vector<std::byte> bytes_;  ///< The buffers, end to end.
  std::size_t line_mask_ = 0;
  std::array<std::byte, mpb::max_line_bytes> line_{};
};

}  // namespace tilecast::emulator
