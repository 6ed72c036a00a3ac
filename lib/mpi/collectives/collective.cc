#include "lib/mpi/collectives/collective.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "lib/mpi/messages/request.hpp"
#include "lib/runtime/block_headers.hpp"

namespace tilecast::mpi {
namespace {

using collectives::has_all_blocks;
using collectives::has_counts;

std::size_t to_size(int number) { return static_cast<std::size_t>(number); }

[[gnu::always_inline]] inline mpb::Call call_of(Site site, const Collective& collective) {
  const lib::TeamState& team = collective.communicator.team;
  const bool rooted = collectives::is_rooted(collective.op);
  mpb::Call call = entry::call_at(site, team, mpb::CallKind::collective,
                                  rooted ? team.group.core(collective.root) : -1);
  const std::size_t bytes = collective.block_bytes();
  if (!has_counts(collective.op)) call.bytes = bytes;
  if (bytes > 0) call.type = collective.block.type->label;
  if (collective.reduction != nullptr) call.op = collective.reduction->operation().name;
  return call;
}

[[gnu::always_inline]] inline collectives::Order order_of(const mpb::Combiner& combiner) {
  return combiner.commutative ? collectives::Order::any : collectives::Order::by_rank;
}

/// `own` is where this rank's block begins in a buffer that has all blocks.
lib::Invocation invocation_of(const Collective& collective, const mpb::Combiner& combiner,
                              std::byte* in, std::byte* out, std::size_t own) {
  const collectives::Operation& sides = collectives::operation(collective.op);
  if (collective.in_place) {
    const std::size_t skipped = has_all_blocks(sides.in) != has_all_blocks(sides.out) ? own : 0;
    if (collective.in.empty()) in = out + skipped;
    if (collective.out.empty()) out = in + skipped;
  }
  return {.problem = {.op = collective.op,
                      .group = &collective.communicator.team.group,
                      .root = collective.root,
                      .bytes = collective.block_bytes(),
                      .element_bytes = combiner.element_bytes,
                      .arithmetic = combiner.arithmetic,
                      .order = order_of(combiner)},
          .input = in,
          .output = out,
          .combiner = combiner};
}

/// The input or the output, packed. It is the program's own memory if the runtime can use that.
class Side {
 public:
  /// With `may_scatter`, the blocks need not lie end to end.
  Side(std::span<const Data> blocks, bool may_scatter) : blocks_(blocks.begin(), blocks.end()) {
    bool contiguous = true;
    for (const Data& block : blocks) {
      if (types_.empty() || types_.back().get() != block.type) types_.emplace_back(block.type);
      offsets_.push_back(offsets_.back() + block.bytes());
      if (block.bytes() == 0) continue;
      contiguous = contiguous && block.is_contiguous();
      std::byte* const start = block.span().data();
      if (first_ == nullptr || number_of(start) < number_of(first_)) first_ = start;
    }
    bool end_to_end = true;
    for (const Data& block : blocks) {
      const std::size_t offset = offsets_[starts_.size()];
      starts_.push_back(block.bytes() > 0 ? number_of(block.span().data()) - number_of(first_) : 0);
      end_to_end = end_to_end && (block.bytes() == 0 || starts_.back() == offset);
    }
    if (end_to_end) starts_.clear();
    if (!contiguous || !(end_to_end || may_scatter)) stage(offsets_.back());
  }

  void stage(std::size_t bytes) {
    staging_ = Bytes(bytes);
    first_ = staging_.data();
    starts_.clear();
  }

  void pack_all() const {
    for (std::size_t index = 0; staging_ && index < blocks_.size(); ++index) {
      pack(blocks_[index], first_ + offsets_[index]);
    }
  }
  void unpack_all(std::size_t skipped) const {
    for (std::size_t index = 0; staging_ && index < blocks_.size(); ++index) {
      unpack({first_ + skipped + offsets_[index], blocks_[index].bytes()}, blocks_[index]);
    }
  }

  [[nodiscard]] std::byte* first() const { return first_; }
  [[nodiscard]] std::span<const std::size_t> offsets() const { return offsets_; }
  [[nodiscard]] const std::size_t* starts() const {
    return starts_.empty() ? nullptr : starts_.data();
  }
  [[nodiscard]] std::size_t start_of(int rank) const {
    return (starts_.empty() ? offsets_ : starts_)[to_size(rank)];
  }
  [[nodiscard]] std::size_t longest() const {
    std::size_t most = 0;
    for (const Data& block : blocks_) most = std::max(most, block.bytes());
    return most;
  }

 private:
  std::vector<Data> blocks_;
  std::vector<Ref<Datatype>> types_;
  std::vector<std::size_t> offsets_{0};
  std::vector<std::size_t> starts_;
  std::byte* first_ = nullptr;
  Bytes staging_;
};

class CollectiveRequest final : public Request {
 public:
  // All members of an allgatherv must lay its blocks out alike to use its fastest schedules.
  explicit CollectiveRequest(const Collective& collective)
      : Request(&collective.communicator),
        team_(collective.communicator.team),
        in_(collective.in, /*may_scatter=*/has_counts(collective.op)),
        out_(collective.out, /*may_scatter=*/collective.op != Op::allgatherv),
        skipped_(collective.skipped) {
    if (collective.stages_result) out_.stage(collective.block.bytes());
    in_.pack_all();
    if (collective.in_place && collective.op != Op::broadcast) out_.pack_all();
    mpb::Combiner combiner;
    if (collective.reduction != nullptr) {
      operation_ = &collective.reduction->operation();
      combiner = reduction_.emplace(*collective.reduction).combiner();
    }
    if (has_counts(collective.op)) {
      take_counts(collective);
    } else {
      const std::size_t bytes = collective.block_bytes();
      invocation_ = invocation_of(collective, combiner, in_.first(), out_.first(),
                                  to_size(team_.rank) * bytes);
    }
  }

  /// For the checker, the call must say all that the members are to agree on.
  [[nodiscard]] mpb::Call describe(Site site, const Collective& collective) {
    mpb::Call call = call_of(site, collective);
    if (!process.checked) return call;
    if (collective.op == Op::allgatherv) {
      for (const std::size_t offset : out_.offsets()) {
        call.counts = lib::derive_id(call.counts, offset);
      }
    }
    if (call.type != std::string_view(mixed_label)) return call;
    const Signature signature = signature_of(*collective.block.type, call.bytes);
    if (!signature.untyped && call.bytes > 0) {
      label_ = "mixed types with the signature " + std::to_string(signature.digest % 1'000'000);
    }
    call.type = label_.c_str();
    return call;
  }

  void start(Call& call, const Collective& collective, bool blocking) {
    if (process.checked) {
      for (const Data& block : collective.in) held_.hold_to_read(block);
      for (const Data& block : collective.out) held_.hold_to_write(block);
    }
    lib::Collectives& runtime = process.backend->collectives();
    if (!blocking) {
      pending_ = headers_ != nullptr ? runtime.begin(team_, invocation_, *headers_)
                                     : runtime.begin(team_, invocation_);
      ++process.collectives_under_way;
    } else {
      if (headers_ != nullptr) {
        call.perform(team_, headers_->exchange());
        call.perform(team_, headers_->comparison(invocation_.problem));
        headers_->complete(invocation_.problem);
      }
      call.perform(team_, invocation_);
    }
    begin(call);
  }

 private:
  void take_counts(const Collective& collective) {
    const bool is_leaf = collectives::is_rooted(collective.op) && team_.rank != collective.root;
    const Side& all =
        collective.in.empty() || (collective.op != Op::scatterv && collective.op != Op::alltoallv)
            ? out_
            : in_;
    invocation_ = invocation_of(collective, {}, in_.first(), out_.first(),
                                is_leaf ? 0 : all.start_of(team_.rank));
    collectives::Problem& problem = invocation_.problem;
    if (!is_leaf) {
      problem.bytes = std::max(all.longest(), out_.longest());
      problem.offsets = all.offsets();
      problem.starts = all.starts();
    }
    if (collective.op == Op::alltoallv) {
      problem.output_offsets = out_.offsets();
      problem.output_starts = out_.starts();
    }
    if (!lib::BlockHeaders::needed_by(collective.op)) return;
    header_memory_ = Bytes(lib::BlockHeaders::bytes_for(team_));
    const Datatype* const unit = collective.block.type;
    headers_ = &lib::BlockHeaders::make(
        header_memory_.data(), team_, problem,
        unit != nullptr && unit->size > 0 ? static_cast<std::size_t>(unit->size) : 1);
  }

  bool is_complete() override {
    return pending_ == nullptr || process.backend->requests().complete(*pending_);
  }

  void finish(const Call& /*call*/) override {
    if (pending_ != nullptr) {
      process.backend->requests().retire(*pending_);
      --process.collectives_under_way;
    }
    // In this order, or the checker would take a result in place for the program's own store.
    held_.release();
    out_.unpack_all(skipped_);
  }

  lib::TeamState& team_;
  Side in_;
  Side out_;
  std::size_t skipped_;
  Ref<Operation> operation_;
  std::optional<Reduction> reduction_;
  lib::Invocation invocation_;
  Bytes header_memory_;
  lib::BlockHeaders* headers_ = nullptr;
  lib::Pending* pending_ = nullptr;
  HeldBuffers held_;
  std::string label_;
};

std::byte* first_of(std::span<const Data> side) {
  return side.empty() ? nullptr : side.front().span().data();
}

}  // namespace

void run_in_general(Site site, const Collective& collective, MPI_Request* request) {
  const Ref<CollectiveRequest> made = new CollectiveRequest(collective);
  Call call([&] { return made->describe(site, collective); });
  made->start(call, collective, /*blocking=*/request == nullptr);
  request != nullptr ? made->hand_out(*request) : made->await(call);
}

[[gnu::flatten]] void run_straight(Site site, const Collective& collective) {
  lib::TeamState& team = collective.communicator.team;
  lib::Collectives& runtime = process.backend->collectives();
  const mpb::Combiner combiner =
      collective.reduction != nullptr ? collective.reduction->combiner() : mpb::Combiner();
  std::byte* const in = first_of(collective.in);
  std::byte* const out = first_of(collective.out);
  const mpb::Call described = call_of(site, collective);
  // A call that has detached messages to finish must not leave by this shortcut.
  if (collective.op <= Op::allreduce && (collective.in_place || collective.op == Op::barrier) &&
      process.after_calls == nullptr) {
    const collectives::Signature signature(collective.op, collective.root, combiner.element_bytes,
                                           combiner.arithmetic, order_of(combiner));
    if (runtime.replay(team, described, signature, {in != nullptr ? in : out, described.bytes},
                       combiner, {})) {
      return;
    }
  }
  const Call call([&] { return described; });
  runtime.perform(
      team, invocation_of(collective, combiner, in, out, to_size(team.rank) * described.bytes));
}

}  // namespace tilecast::mpi
