#include "lib/mpi/messages/transfer.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "emulator/check/report.hpp"
#include "lib/mpi/messages/detached.hpp"

namespace tilecast::mpi {
namespace {

/// Under --check, it goes before the data of each of the program's messages.
struct TypeHeader {
  Signature signature;
  std::array<char, 168> sender{};
};

std::string describe_end(const mpb::Call& call, const char* verb, const Data& data) {
  const emulator::check::CallSite site{process.backend->world().rank, call.name, call.where};
  return site.who() + verb + describe(data) + " in " + site.call();
}

}  // namespace

std::size_t data_bytes(const lib::Arrival& arrival) {
  return arrival.bytes - (process.checked ? sizeof(TypeHeader) : 0);
}

std::string describe_truncation(int source, int tag, std::size_t bytes, std::size_t room) {
  return std::string(base::Text("rank ", source, " has sent ", bytes, " bytes with tag ", tag,
                                ", but the buffer has room for ", room)
                         .view());
}

void Transfer::start_send(const Call& call, const lib::Envelope& to,
                          std::span<const std::byte> bytes) {
  if (send_at_once(call, to, bytes)) return;
  pending_ = process.backend->messages().begin_send(process.backend->world(), to, bytes);
  pending_->call.kind = mpb::CallKind::send;
}

void Transfer::send(const Call& call, const lib::Envelope& to, Bytes bytes) {
  staging_ = std::move(bytes);
  start_send(call, to, staging_.span());
}

void Transfer::send(const Call& call, Owner owner, const lib::Envelope& to, const Data& data,
                    bool copies) {
  if (owner == Owner::library || !process.checked) {
    if (copies || !data.is_contiguous()) return send(call, to, packed(data));
    return start_send(call, to, data.span());
  }
  held_.hold_to_read(data);
  if (copies) held_.release();
  TypeHeader header{signature_of(*data.type, data.bytes())};
  copy_text(describe_end(call.call(), " sends ", data), header.sender.data(), header.sender.size());
  Bytes bytes(sizeof header + data.bytes());
  std::memcpy(bytes.data(), &header, sizeof header);
  pack(data, bytes.data() + sizeof header);
  send(call, to, std::move(bytes));
}

void Transfer::receive(const Call& call, Owner owner, lib::Envelope from, const Data& data) {
  data_ = data;
  type_ = data.type;
  has_header_ = owner == Owner::program && process.checked;
  if (has_header_) held_.hold_to_write(data);
  if (has_header_ || !data.is_contiguous()) {
    staging_ = Bytes(data.bytes() + (has_header_ ? sizeof(TypeHeader) : 0));
  }
  from.exact = false;
  from.truncate = true;
  pending_ = process.backend->messages().begin_receive(process.backend->world(), from,
                                                       staging_ ? staging_.span() : data.span());
  pending_->call = call.call();
  pending_->call.kind = mpb::CallKind::receive;
}

void Transfer::require_same_types(const Call& call, const mpb::Call& begun,
                                  const lib::Arrival& arrival) const {
  TypeHeader header;
  std::memcpy(&header, staging_.data(), sizeof header);
  // A message that is too long is an error of its own.
  if (arrival.bytes > data_.bytes() ||
      header.signature.matches(signature_of(*data_.type, arrival.bytes))) {
    return;
  }
  call.report("mismatch", "the types of a message differ from its receive's\n  ",
              static_cast<const char*>(header.sender.data()), "\n  ",
              describe_end(begun, " expects ", data_));
}

lib::Arrival Transfer::finish(const Call& call) {
  lib::Arrival arrival;
  if (pending_ != nullptr) {
    const mpb::Call begun = has_header_ ? pending_->call : mpb::Call();
    arrival = process.backend->requests().retire(*std::exchange(pending_, nullptr));
    if (type_ && staging_ && arrival.core >= 0) {
      if (has_header_) {
        arrival.bytes = data_bytes(arrival);
        require_same_types(call, begun, arrival);
      }
      unpack(staging_.span().last(room()).first(std::min(arrival.bytes, room())), data_);
    }
  }
  staging_ = {};
  held_.release();
  return arrival;
}

}  // namespace tilecast::mpi
