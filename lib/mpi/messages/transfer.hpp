// One message under way, with the copy that a buffer needs if it is not contiguous.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "lib/mpi/datatypes/data.hpp"
#include "lib/mpi/objects/process.hpp"

namespace tilecast::mpi {

/// The length of the program's data in a message that has arrived.
std::size_t data_bytes(const lib::Arrival& arrival);

std::string describe_truncation(int source, int tag, std::size_t bytes, std::size_t room);

class Transfer {
 public:
  /// Under --check, the program's messages hold their buffers, and carry their type signatures.
  enum class Owner : std::uint8_t { program, library };

  /// With `copies`, the program may use its buffer again at once.
  void send(const Call& call, Owner owner, const lib::Envelope& to, const Data& data,
            bool copies = false);
  /// For the library's own bytes, which it keeps.
  void send(const Call& call, const lib::Envelope& to, Bytes bytes);
  void receive(const Call& call, Owner owner, lib::Envelope from, const Data& data);

  /// Null unless it is under way.
  [[nodiscard]] lib::Pending* pending() const { return pending_; }
  [[nodiscard]] bool complete() const {
    return pending_ == nullptr || process.backend->requests().complete(*pending_);
  }
  [[nodiscard]] std::size_t room() const { return data_.bytes(); }

  /// For one that is complete. The result has the length of the program's data as it was sent.
  lib::Arrival finish(const Call& call);
  void release_buffer() { held_.release(); }

 private:
  void start_send(const Call& call, const lib::Envelope& to, std::span<const std::byte> bytes);
  void require_same_types(const Call& call, const mpb::Call& begun,
                          const lib::Arrival& arrival) const;

  lib::Pending* pending_ = nullptr;
  Bytes staging_;
  bool has_header_ = false;
  Data data_;  ///< Of a receive.
  Ref<Datatype> type_;
  HeldBuffers held_;
};

}  // namespace tilecast::mpi
