#include "lib/cluster/inter_chip_collective.hpp"

#include <algorithm>
#include <cstdint>

namespace tilecast::lib::cluster {
namespace {

using collectives::Op;

/// One chunk is in each stage at a time.
constexpr std::size_t stages = 3;

}  // namespace

InterChipCollective::InterChipCollective(TeamState& local, MpiLink* link, const TeamState& cluster,
                                         int channel, const Invocation& call)
    : local_(local),
      backend_(*local.backend),
      call_(call),
      cores_(static_cast<std::size_t>(local.group.size)),
      all_cores_(static_cast<std::size_t>(cluster.group.size)),
      chip_(cluster.rank / local.group.size),
      root_chip_(call.problem.root / local.group.size),
      root_core_(call.problem.root % local.group.size) {
  const collectives::Problem& problem = call.problem;
  if (link != nullptr) {
    gateway_.emplace(backend_, *link, CallId{channel, problem.op, problem.root, problem.bytes});
  }
  // What the slots can hold, so that the gateway is free for the next chunk.
  const std::size_t wanted = std::max<std::size_t>(backend_.chip().mpb_bytes / 4, 2048);
  if (problem.op == Op::allgather) {
    chunk_bytes_ = std::max<std::size_t>(wanted / all_cores_, 256);
    stage_bytes_ = std::min(chunk_bytes_, problem.bytes) * all_cores_;
  } else {
    chunk_bytes_ = std::max<std::size_t>(wanted / problem.element_bytes, 1) * problem.element_bytes;
    if (problem.op == Op::reduce && gateway_) stage_bytes_ = std::min(chunk_bytes_, problem.bytes);
  }
  stages_.resize(stages * stage_bytes_);
}

void InterChipCollective::run() {
  const std::size_t chunks =
      std::max<std::size_t>((call_.problem.bytes + chunk_bytes_ - 1) / chunk_bytes_, 1);
  Pending* inbound = up(chunk(0));
  Pending* outbound = nullptr;
  for (std::size_t index = 0; index < chunks; ++index) {
    await(inbound);
    inbound = index + 1 < chunks ? up(chunk(index + 1)) : nullptr;
    if (gateway_) across(chunk(index));
    await(outbound);
    if (index > 0) copy_out(chunk(index - 1));
    outbound = down(chunk(index));
  }
  await(outbound);
  copy_out(chunk(chunks - 1));
}

InterChipCollective::Chunk InterChipCollective::chunk(std::size_t index) {
  const std::size_t offset = index * chunk_bytes_;
  return {offset, std::min(chunk_bytes_, call_.problem.bytes - offset),
          stages_.data() + (index % stages * stage_bytes_)};
}

Pending* InterChipCollective::up(const Chunk& chunk) {
  const std::byte* input = call_.input + chunk.offset;
  switch (call_.problem.op) {
    case Op::broadcast:
      if (chip_ != root_chip_) return nullptr;
      return begin(Op::broadcast, root_core_, input, call_.output + chunk.offset, chunk.bytes);
    case Op::reduce:
      return begin(Op::reduce, 0, input, chunk.stage, chunk.bytes);
    case Op::allreduce:
      return begin(Op::reduce, 0, input, call_.output + chunk.offset, chunk.bytes);
    case Op::allgather:
      return begin(Op::gather, 0, input,
                   chunk.stage + (static_cast<std::size_t>(chip_) * cores_ * chunk.bytes),
                   chunk.bytes);
    default:
      return begin(Op::barrier, 0, nullptr, nullptr, 0);
  }
}

void InterChipCollective::across(const Chunk& chunk) {
  const Op op = call_.problem.op;
  const bool staged = op == Op::reduce || op == Op::allgather;
  const std::span data(staged ? chunk.stage : call_.output + chunk.offset,
                       op == Op::allgather ? chunk.bytes * all_cores_ : chunk.bytes);
  if (op == Op::broadcast) return gateway_->broadcast(root_chip_, data);
  if (op == Op::allgather) {
    gateway_->gather(data);
  } else {
    gateway_->combine(data, call_.combiner);
  }
  if (op == Op::reduce) return gateway_->forward(0, root_chip_, data);
  gateway_->broadcast(0, data);
}

Pending* InterChipCollective::down(const Chunk& chunk) {
  switch (call_.problem.op) {
    case Op::barrier:
      return begin(Op::barrier, 0, nullptr, nullptr, 0);
    case Op::allgather:
      return begin(Op::broadcast, 0, chunk.stage, chunk.stage, chunk.bytes * all_cores_);
    case Op::reduce: {
      if (chip_ != root_chip_ || root_core_ == 0) return nullptr;
      // No team or stream has this context.
      const std::uint64_t context = ~local_.id - 1;
      if (gateway_)
        return backend_.messages().begin_send(local_, {context, root_core_},
                                              {chunk.stage, chunk.bytes});
      if (local_.rank != root_core_) return nullptr;
      return backend_.messages().begin_receive(local_, {context, 0},
                                               {call_.output + chunk.offset, chunk.bytes});
    }
    default:
      if (call_.problem.op == Op::broadcast && chip_ == root_chip_) return nullptr;
      std::byte* data = call_.output + chunk.offset;
      return begin(Op::broadcast, 0, data, data, chunk.bytes);
  }
}

void InterChipCollective::copy_out(const Chunk& chunk) {
  const Op op = call_.problem.op;
  const bool reduced_here = op == Op::reduce && gateway_ && chip_ == root_chip_ && root_core_ == 0;
  if (op != Op::allgather && !reduced_here) return;
  for (std::size_t block = 0; block < (reduced_here ? 1 : all_cores_); ++block) {
    backend_.access().move(
        {.from_private = chunk.stage + (block * chunk.bytes),
         .to_private = call_.output + (block * call_.problem.bytes) + chunk.offset,
         .bytes = chunk.bytes});
  }
}

Pending* InterChipCollective::begin(Op op, int root, const std::byte* input, std::byte* output,
                                    std::size_t bytes) {
  Invocation stage{.problem = {.op = op, .group = &local_.group, .root = root, .bytes = bytes},
                   .input = input,
                   .output = output};
  if (op == call_.problem.op) stage.algorithm = call_.algorithm;
  if (op == Op::reduce) {
    stage.problem.element_bytes = call_.problem.element_bytes;
    stage.problem.arithmetic = call_.problem.arithmetic;
    stage.problem.order = call_.problem.order;
    stage.combiner = call_.combiner;
  }
  return backend_.collectives().begin(local_, stage);
}

void InterChipCollective::await(Pending* pending) {
  if (pending != nullptr) backend_.requests().retire(*pending);
}

}  // namespace tilecast::lib::cluster
