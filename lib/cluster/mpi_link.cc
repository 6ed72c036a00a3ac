#include "lib/cluster/mpi_link.hpp"

#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "collectives/operations/operations.hpp"

namespace tilecast::lib::cluster {
namespace {

struct Header {
  CallId call_id;
  mpb::Picoseconds sent_by = 0;  ///< When the last byte has left the sender.
};

/// MPI's own waits spin, and would take the processors from the cores that are being waited for.
void back_off(unsigned polls) {
  constexpr unsigned eager_polls = 2000;
  if (polls < eager_polls) return std::this_thread::yield();
  std::this_thread::sleep_for(std::chrono::microseconds(200));
}

}  // namespace

// MPI's default error handler ends all jobs with a message, so its results need no checking.
MpiLink::MpiLink(Backend& backend)
    : backend_(backend), emulated_link_(backend.clock().emulated_link()) {
  int finalised = 0;
  MPI_Finalized(&finalised);
  if (finalised != 0) backend.fail("MPI has been finalised: a program can make only one cluster");
  int initialised = 0;
  MPI_Initialized(&initialised);
  owns_mpi_ = initialised == 0;
  if (owns_mpi_ && emulated_link_) mpi_thread_.emplace();
  in_mpi([this] { join(); });
}

void MpiLink::in_mpi(const std::function<void()>& calls) {
  if (mpi_thread_) return mpi_thread_->run(calls);
  calls();
}

void MpiLink::join() {
  int provided = 0;
  if (owns_mpi_) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm communicator = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &communicator);
  MPI_Comm_set_errhandler(communicator, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(communicator, &chip_);
  MPI_Comm_size(communicator, &chips_);
  communicator_ = MPI_Comm_c2f(communicator);
}

void MpiLink::finish() {
  in_mpi([this] {
    MPI_Comm communicator = MPI_Comm_f2c(communicator_);
    MPI_Comm_free(&communicator);
    if (owns_mpi_) MPI_Finalize();
  });
}

void MpiLink::send(int chip, const CallId& call_id, std::span<const std::byte> data) {
  Header header{call_id};
  if (emulated_link_) {
    // The link takes one message at a time, and the gateway goes on while that one leaves.
    backend_.clock().idle_until(sending_until_);
    header.sent_by = sending_until_ =
        backend_.clock().now() + emulated_link_->time_for(data.size());
  }
  in_mpi([&] {
    transfer(true, chip, call_id.channel, &header, sizeof header);
    transfer(true, chip, call_id.channel, const_cast<std::byte*>(data.data()), data.size());
  });
}

void MpiLink::receive(int chip, const CallId& call_id, std::span<std::byte> data) {
  Header header;
  in_mpi([&] { transfer(false, chip, call_id.channel, &header, sizeof header); });
  const CallId& theirs = header.call_id;
  if (theirs.op != call_id.op || theirs.root != call_id.root || theirs.bytes != call_id.bytes) {
    backend_.fail("chip ", chip, " calls ", collectives::op_name(theirs.op), " on ", theirs.bytes,
                  " bytes with root ", theirs.root, ", but chip ", chip_, " calls ",
                  collectives::op_name(call_id.op), " on ", call_id.bytes, " with root ",
                  call_id.root);
  }
  in_mpi([&] { transfer(false, chip, call_id.channel, data.data(), data.size()); });
  if (emulated_link_) {
    receiving_until_ = std::max(header.sent_by + emulated_link_->latency,
                                receiving_until_ + emulated_link_->time_for(data.size()));
    backend_.clock().idle_until(receiving_until_);
  }
}

void MpiLink::transfer(bool sending, int chip, int channel, void* data, std::size_t bytes) {
  if (bytes == 0) return;
  MPI_Comm communicator = MPI_Comm_f2c(communicator_);
  const int count = static_cast<int>(bytes);  // A chunk, so far below 2^31.
  MPI_Request request = MPI_REQUEST_NULL;
  if (sending) {
    MPI_Isend(data, count, MPI_BYTE, chip, channel, communicator, &request);
  } else {
    MPI_Irecv(data, count, MPI_BYTE, chip, channel, communicator, &request);
  }
  for (unsigned polls = 0;; ++polls) {
    int done = 0;
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    if (done != 0) return;
    // Under emulation a poll would cost virtual time, and their number depends on the host.
    if (!emulated_link_) backend_.progress().poll();
    back_off(polls);
  }
}

}  // namespace tilecast::lib::cluster
