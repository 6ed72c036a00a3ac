// One gateway's messages to the others, through MPI.
//
// Under emulation each chip keeps its own virtual time. A message carries the time at which it
// leaves the link, and its receiver idles until then. While a gateway waits in MPI its chip's time
// stands still, so nothing depends on the host's timing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "lib/cluster/mpi_thread.hpp"
#include "lib/runtime/backend.hpp"

namespace tilecast::lib::cluster {

/// What the two ends of a message must agree on.
struct CallId {
  int channel = 0;  ///< Keeps a stream's messages apart from all others.
  collectives::Op op = collectives::Op::barrier;
  int root = 0;
  std::uint64_t bytes = 0;  ///< Of the whole call.
};

class MpiLink {
 public:
  explicit MpiLink(Backend& backend);
  MpiLink(const MpiLink&) = delete;
  MpiLink& operator=(const MpiLink&) = delete;

  /// Collective over the gateways.
  void finish();

  [[nodiscard]] int chip() const { return chip_; }
  [[nodiscard]] int chips() const { return chips_; }

  /// Both may wait for the other end.
  void send(int chip, const CallId& call_id, std::span<const std::byte> data);
  void receive(int chip, const CallId& call_id, std::span<std::byte> data);

 private:
  void in_mpi(const std::function<void()>& calls);
  void join();
  void transfer(bool sending, int chip, int channel, void* data, std::size_t bytes);

  Backend& backend_;
  std::optional<mpb::ClusterLink> emulated_link_;
  mpb::Picoseconds sending_until_ = 0;
  mpb::Picoseconds receiving_until_ = 0;
  bool owns_mpi_ = false;
  std::optional<MpiThread> mpi_thread_;  ///< Under emulation, unless the program uses MPI itself.
  int communicator_ = 0;  ///< As a Fortran handle, which keeps mpi.h out of this header.
  int chip_ = 0;
  int chips_ = 1;
};

}  // namespace tilecast::lib::cluster
