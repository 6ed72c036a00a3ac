// What the public templates call: untyped, checked, and compiled once into the library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <span>

#include "tilecast/detail/data.hpp"
#include "tilecast/detail/handles.hpp"
#include "tilecast/detail/op.hpp"
#include "tilecast/operators.hpp"
#include "tilecast/options.hpp"

namespace tilecast::detail {

struct Pending;

/// One side's blocks, in a call with counts.
struct Blocks {
  std::span<const std::size_t> counts = {};
  std::span<const std::size_t> displacements = {};
  bool displaced = false;
};

/// The blocks of the long side; in an alltoallv, those of the input and those of the output.
struct Layout {
  Blocks blocks = {};
  Blocks out_blocks = {};
};

struct Collective {
  Op kind = Op::barrier;
  Input in = {};
  Output out = {};
  Type type = {};
  int root = 0;
  Operator op = {};
  const Layout* layout = nullptr;   ///< Only in a call with counts.
  bool own_block_in_place = false;  ///< An allgather whose input is this rank's block of `out`.
};

struct Message {
  int peer = 0;
  Type type = {};
  MessageOptions options = {};
};

void perform(TeamState& team, const Collective& call, const Options& options, Site site);
void send(TeamState& team, Input data, const Message& to, Site site);
Received receive(TeamState& team, Output data, const Message& from, Site site);
Received exchange(TeamState& team, Input out, const Message& to, Output in, const Message& from,
                  Site site);
Received probe(TeamState& team, const Message& from, Site site);
/// Leaves `found` alone if it returns false.
bool try_probe(TeamState& team, const Message& from, Received& found, Site site);

/// `op_bytes` is the size of the object that `call.op.context` points to, which is copied.
Pending* begin(TeamState& team, const Collective& call, std::size_t op_bytes,
               const Options& options, Site site);
Pending* begin_send(TeamState& team, Input data, const Message& to, Site site);
Pending* begin_receive(TeamState& team, Output data, const Message& from, Site site);

/// A destructor that runs for an exception must not wait for other cores: they may be waiting for
/// this one, and the exception's message would never be seen.
inline bool unwinding() {
#if __cpp_exceptions && __STDC_HOSTED__
  return std::uncaught_exceptions() > 0;
#else
  return false;
#endif
}

}  // namespace tilecast::detail
