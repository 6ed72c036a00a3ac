// What an MPI_Request points to. A blocking call that cannot go straight to the runtime makes one
// too, and waits for it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/memory/intrusive_list.hpp"
#include "lib/mpi/messages/status.hpp"
#include "lib/mpi/messages/transfer.hpp"
#include "lib/mpi/objects/communicator.hpp"

namespace tilecast::mpi {

class Request : public Object, public base::ListLink {
 public:
  static constexpr Kind own_kind = Kind::request;

  enum class State : std::uint8_t {
    inactive,
    active,
    finished,  ///< Complete, but no wait or test has returned it yet.
  };

  /// Its errors go to `owner`, if that is not null.
  explicit Request(ErrorOwner* owner) : Object(own_kind), owner_(owner) {}
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;
  ~Request() override { unlink(); }

  /// Makes it active.
  void begin(const Call& call);
  /// It does not advance the operation.
  [[nodiscard]] bool complete() { return state_ != State::active || is_complete(); }
  /// Waits for the operation, and gives its buffers back to the program.
  void await(Call& call);
  /// For one that is finished. It then is inactive. Returns the error, which is `status`'s too.
  int take_status(MPI_Status& status);
  /// Throws that error.
  [[noreturn]] void fail_with(int code) const;
  /// The end of a blocking call.
  void conclude(Call& call, MPI_Status* status);

  /// Gives the program its handle.
  void hand_out(MPI_Request& handle);

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] const MPI_Status& status() const { return status_; }
  /// The call that began it last.
  [[nodiscard]] const mpb::Call& begun() const { return begun_; }
  /// Rises with each `begin` of the process.
  [[nodiscard]] std::uint64_t serial() const { return serial_; }
  [[nodiscard]] const void* owner() const { return owner_ ? owner_->handle() : nullptr; }

  [[nodiscard]] virtual bool is_persistent() const { return false; }
  /// For a persistent one that is inactive.
  virtual void restart(Site /*site*/) {}
  // For one that is active.
  virtual void cancel();
  /// The program frees its handle.
  virtual void abandon(Call& call);

 protected:
  virtual bool is_complete() { return true; }
  virtual void finish(const Call& /*call*/) {}

  void describe_as(const mpb::Call& call) { begun_ = call; }
  void finish_now(const Call& call);
  void set_status(const MPI_Status& status) { status_ = status; }
  /// Notes the error if the message was longer than `room`.
  void note_length(int source, const lib::Arrival& arrival, std::size_t room);

 private:
  Ref<ErrorOwner> owner_;
  State state_ = State::inactive;
  std::uint64_t serial_ = 0;
  mpb::Call begun_;
  MPI_Status status_ = make_status();
  std::string error_text_;
};

/// Any number of messages that complete together.
class TransferSet : public Request {
 public:
  /// `team` has the ranks that its errors name.
  TransferSet(ErrorOwner* owner, const lib::TeamState& team) : Request(owner), team_(team) {}

  Transfer& add() { return transfers_.emplace_back(); }
  [[nodiscard]] HeldBuffers& held() { return held_; }

 private:
  bool is_complete() override;
  void finish(const Call& call) override;

  const lib::TeamState& team_;
  std::vector<Transfer> transfers_;
  std::size_t first_incomplete_ = 0;
  HeldBuffers held_;
};

Request& request_of(MPI_Request handle);

/// For --check, at MPI_Finalize: reports a request of which the program still has a handle.
void require_no_requests(const Call& call);

}  // namespace tilecast::mpi
