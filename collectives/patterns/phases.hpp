// How the algorithms for long vectors build one collective from two others, on P pieces:
//
//   broadcast = scatter + allgather
//   reduce    = reduce-scatter + gather
//   allreduce = reduce-scatter + allgather
#pragma once

#include <cstdint>

#include "collectives/schedule/problem.hpp"

namespace tilecast::collectives {

enum class Phase : std::uint8_t { none, scatter, gather, allgather, reduce_scatter };

struct Phases {
  Phase first = Phase::none;
  Phase second = Phase::none;
};

constexpr Phases phases_of(Op op) {
  switch (op) {
    case Op::broadcast:
      return {Phase::scatter, Phase::allgather};
    case Op::reduce:
      return {Phase::reduce_scatter, Phase::gather};
    case Op::allreduce:
      return {Phase::reduce_scatter, Phase::allgather};
    case Op::scatter:
    case Op::scatterv:
      return {Phase::scatter};
    case Op::gather:
    case Op::gatherv:
      return {Phase::gather};
    case Op::allgather:
    case Op::allgatherv:
      return {Phase::allgather};
    case Op::reduce_scatter:
      return {Phase::reduce_scatter};
    default:
      return {};
  }
}

}  // namespace tilecast::collectives
