// The MPB lines that a team has at present, and so the way in which its collectives travel.
//
// A team either owns a region, or borrows: then its collectives are messages until it has a lease.
// The lines change only in a vote, which runs before a collective. All members count the same
// calls, so they all know when a vote is due.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <new>
#include <optional>
#include <span>
#include <utility>

#include "collectives/communicator/communicator.hpp"
#include "lib/runtime/agreement.hpp"
#include "lib/runtime/message_transport.hpp"
#include "lib/runtime/region.hpp"
#include "lib/runtime/team_ids.hpp"

namespace tilecast::lib {

/// What all of a core's teams share.
template <mpb::Port P>
struct TeamResources {
  P& port;
  Backend& backend;
  rma::Background& background;
  MessageTransport<P>& transport;
};

template <mpb::Port P>
class TeamLines {
  using Communicator = collectives::Communicator<P>;
  using Executor = collectives::MessageExecutor<P>;
  using Op = collectives::Op;
  using Pool = LeasePool<P>;

 public:
  /// It must then `own` or `borrow`.
  TeamLines(const TeamResources<P>& resources, const TeamState& team, Leaseholder& holder)
      : resources_(resources),
        team_(team),
        holder_(holder),
        members_(derive_id(static_cast<std::uint64_t>(team.group.size), team.group.cores)) {}
  TeamLines(const TeamLines&) = delete;
  TeamLines& operator=(const TeamLines&) = delete;

  ~TeamLines() {
    if (borrows() && communicator_ != nullptr) lender_->pool().leave(lease_, calls_);
    drop_lines();
    if (borrows()) lender_->remove_borrower();
  }

  /// `lines` have been through `Communicator::prepare`, or hold zeros and `first` is zero.
  void own(rma::Extent lines, std::size_t scratch_bytes, rma::Sequence first,
           Region<P>* lender = nullptr, Grant* grant = nullptr) {
    Backend& backend = resources_.backend;
    region_ = &Region<P>::make(resources_.port, backend, rma::lay_out(lines, backend.chip()).whole,
                               lender, grant);
    // The scratch space follows the communicator's tables, so that all that is used lies together.
    constexpr std::size_t unit = base::Arena::alignment;
    constexpr std::size_t own_bytes = (sizeof(Communicator) + unit - 1) / unit * unit;
    auto* const memory =
        static_cast<std::byte*>(reserve_private(backend, own_bytes + scratch_bytes));
    communicator_ =
        new (memory) Communicator(resources_.port, resources_.background, team_.group, team_.rank,
                                  lines, {memory + own_bytes, scratch_bytes}, first,
                                  backend.settings().shared_step, registry_of(backend.settings()));
    usable_ = true;
    vote_at_ = never;
  }

  /// Gives up the lines that it owns, if any. No member may be using them.
  void borrow(Region<P>& lender) {
    lender.add_borrower();
    drop_lines();
    lender_ = &lender;
    set_weight_unit(resources_.port.chip().mpb_bytes);
    vote_after(first_lease_period);
  }

  [[nodiscard]] bool borrows() const { return lender_ != nullptr; }
  [[nodiscard]] bool has_lines() const { return communicator_ != nullptr; }
  [[nodiscard]] bool lends() const { return has_lines() && region_->lends(); }
  /// The region from whose pool it borrows, or else its own.
  [[nodiscard]] Region<P>& home() const { return borrows() ? *lender_ : *region_; }
  [[nodiscard]] std::uint64_t calls() const { return calls_; }

  // These two need `has_lines`.
  [[nodiscard]] Communicator& communicator() const { return *communicator_; }
  [[nodiscard]] Region<P>& region() const { return *region_; }

  [[nodiscard]] collectives::BufferBudget budget() const {
    return borrows() ? resources_.transport.budget() : communicator_->budget();
  }

  // What comes before each call: `resume`, a vote if one is due, and `count`.

  /// True if only `count` is needed, and the call can use the communicator.
  [[nodiscard]] bool is_ready(Op op, std::size_t bytes) const {
    return usable_ && !vote_is_due(op, bytes);
  }

  void resume() {
    if (usable_ || !has_lines()) return;
    lender_->pool().withdraw(lease_);
    usable_ = has_lines();
  }

  [[nodiscard]] bool vote_is_due(Op op, std::size_t bytes) const {
    return weight_ + weight_of(op, bytes) >= vote_at_ && !has_voted() &&
           (borrows() || synchronises(op, bytes));
  }

  /// True if the call's schedule is that of a lease, whose length no vote has told the members yet.
  [[nodiscard]] bool needs_lease_bytes(const collectives::Problem& problem) const {
    return !lease_bytes_ && must_keep_schedule(problem);
  }

  /// A call has one vote at most. A blocking call holds it apart, and then says so.
  void note_vote() { voted_before_ = calls_ + 1; }
  [[nodiscard]] bool has_voted() const { return voted_before_ == calls_ + 1; }

  void count(Op op, std::size_t bytes) {
    ++calls_;
    weight_ += weight_of(op, bytes);
  }

  /// For an owner that has just lent lines: it votes soon, and then ever more seldom.
  void expect_returns() {
    set_weight_unit(communicator_->lines().bytes);
    vote_after(first_return_period);
  }

  /// Until `expect_returns`.
  void suspend_votes() { vote_at_ = never; }

  /// For a borrower: the calls so far do not show that it is busy.
  void discount_calls() { vote_after(first_lease_period); }

  // As `Leaseholder`.

  std::uint64_t offer_lease() {
    usable_ = false;
    return calls_;
  }

  /// All members learn of this between the same two calls. A team that keeps losing its lease
  /// before it has paid waits ever longer for the next.
  void lose_lease() {
    drop_lines();
    const bool paid = weight_ - leased_at_ >= longest_lease_period / 2;
    vote_after(paid ? first_lease_period : std::min(2 * period_, longest_lease_period));
  }

  /// A borrower without lines votes on a lease, and an owner on what has come back.
  void begin_vote() {
    if (borrows() && !has_lines()) {
      const std::span<std::uint64_t> words = make_ballot(sizeof(Ballot) / sizeof(std::uint64_t));
      const Ballot ballot = lender_->pool().ballot();
      __builtin_memcpy(words.data(), &ballot, sizeof ballot);
      vote(Phase::choosing, words);
    } else if (lends()) {
      const std::span<std::uint64_t> words = make_ballot(region_->ballot_words());
      region_->fill_ballot(words);
      vote(Phase::returning, words);
    }
  }

  /// Fills in a plan for the communicator. False if the team has no lines, or too few.
  bool plan(collectives::Task& task, const collectives::Choice& choice, bool blocking) {
    if (must_keep_schedule(task.problem)) {
      if (!kept_lease_bytes_) kept_lease_bytes_ = lease_bytes_;
      if (kept_lease_bytes_ != lease_bytes_) return false;
    }
    return has_lines() && !prefers_messages(task.problem, choice) &&
           communicator_->try_plan(task, choice, blocking);
  }

  /// For an owner whose lines the program did not choose.
  void allow_messages() { allows_messages_ = true; }

  /// Through very few lines, a long call takes so many chunks that messages are faster. With DMA,
  /// which moves a message in one piece, that begins sooner.
  [[nodiscard]] bool prefers_messages(const collectives::Problem& problem,
                                      const collectives::Choice& choice) const {
    if (!allows_messages_ || borrows() || choice.algorithm != nullptr) return false;
    P& port = resources_.port;
    const std::uint32_t few_lines = mpb::has<&mpb::Capabilities::dma_ports>(port) ? 32 : 8;
    const std::uint32_t bytes = communicator_->lines().bytes;
    return bytes <= few_lines * port.chip().line_bytes && problem.bytes / 8 > bytes;
  }

  /// An element that a cell cannot hold may not fit in a slot either.
  [[nodiscard]] bool has_long_elements(const collectives::Problem& problem) const {
    return problem.element_bytes > resources_.port.chip().line_bytes - mpb::flag_bytes;
  }

  /// A borrower's floating-point results must not depend on whether it has a lease, which may
  /// depend on timing. So it runs the same schedule either way.
  [[nodiscard]] bool must_keep_schedule(const collectives::Problem& problem) const {
    return borrows() && combines(problem.op) && problem.arithmetic == mpb::Arithmetic::floating &&
           problem.order != collectives::Order::fixed;
  }

  /// For a task that `plan` has refused. It must outlive its completion.
  void begin_as_messages(collectives::Task& task, const collectives::Choice& choice) {
    MessageTransport<P>& transport = resources_.transport;
    if (!borrows() && !has_long_elements(task.problem) && !prefers_messages(task.problem, choice)) {
      communicator_->refuse(task, choice, false);
    }
    if (kept_lease_bytes_.value_or(0) == 0 || !must_keep_schedule(task.problem) ||
        !transport.try_plan(task, choice, lease_budget(), members_)) {
      transport.plan(task, choice, members_);
    }
    executor_ = new (reserve_private(resources_.backend, sizeof(Executor)))
        Executor(transport.shared(), task, team_.rank, collectives_context(team_.id));
  }

  /// For a task that has a plan. It must outlive its completion.
  void begin(const collectives::Task& task) {
    communicator_->begin(task);
    on_channel_ = true;
  }

  /// True once the vote or task that was begun is complete.
  bool advance(rma::WatchList& watches) {
    while (advance_task(watches)) {
      if (phase_ == Phase::none) return true;
      continue_vote();
    }
    return false;
  }

  [[nodiscard]] bool sends_messages() const { return executor_ != nullptr; }
  /// As `MessageExecutor::awaits_message`.
  bool awaits_message(rma::Completion& completion) {
    return sends_messages() && executor_->awaits_message(completion);
  }
  /// True if any team has begun messages since this was last asked.
  bool take_new_messages() { return resources_.transport.take_began_messages(); }

 private:
  using Ballot = typename Pool::Ballot;
  enum class Phase : std::uint8_t { none, choosing, confirming, returning };

  /// It exists only during a vote, and its words follow it.
  struct Vote {
    collectives::Task task;
    std::span<std::uint64_t> words;
    bool claimed = false;
  };

  // Periods are in weights. A short call weighs 1, and one as long as the lines about 32.
  static constexpr std::uint64_t never = UINT64_MAX;
  static constexpr std::uint32_t first_lease_period = 2;
  static constexpr std::uint32_t longest_lease_period = 64;
  static constexpr std::uint32_t first_return_period = 16;
  static constexpr std::uint32_t longest_return_period = 512;

  void set_weight_unit(std::uint32_t bytes) {
    weight_shift_ = static_cast<std::uint8_t>(std::bit_width(bytes / 64));
  }

  /// With counts, the members need not know the same length.
  [[nodiscard]] std::uint64_t weight_of(Op op, std::size_t bytes) const {
    return 1 + (has_counts(op) ? 0 : bytes >> weight_shift_);
  }

  /// True if members wait for each other in this call anyway, so that a vote delays none of them.
  [[nodiscard]] bool synchronises(Op op, std::size_t bytes) const {
    return !has_counts(op) &&
           ((!is_rooted(op) && !is_scan(op)) || bytes > communicator_->lines().bytes);
  }

  void vote_after(std::uint32_t period) {
    period_ = period;
    vote_at_ = weight_ + period;
  }

  [[nodiscard]] collectives::BufferBudget lease_budget() const {
    const mpb::Chip& chip = resources_.port.chip();
    return collectives::budget_of(rma::lay_out({0, kept_lease_bytes_.value_or(0)}, chip), chip,
                                  resources_.transport.scratch_bytes());
  }

  void drop_lines() {
    if (!has_lines()) return;
    resources_.backend.arena().release(std::exchange(communicator_, nullptr));
    std::exchange(region_, nullptr)->disown();
    if (planner_ != nullptr) --std::exchange(planner_, nullptr)->users;
    usable_ = false;
  }

  bool advance_task(rma::WatchList& watches) {
    if (on_channel_) on_channel_ = !communicator_->advance(rma::WaitMode::poll(watches));
    if (executor_ != nullptr && executor_->advance()) {
      executor_->~Executor();
      resources_.backend.arena().release(std::exchange(executor_, nullptr));
    }
    return !on_channel_ && executor_ == nullptr;
  }

  std::span<std::uint64_t> make_ballot(std::size_t count) {
    vote_ = new (reserve_private(resources_.backend, sizeof(Vote) + count * sizeof(std::uint64_t)))
        Vote;
    return {reinterpret_cast<std::uint64_t*>(vote_ + 1), count};
  }

  void vote(Phase phase, std::span<std::uint64_t> words) {
    phase_ = phase;
    vote_->words = words;
    collectives::Task& task = vote_->task;
    describe(largest_of(team_, words), task);
    if (plan(task, {}, false)) return begin(task);
    begin_as_messages(task, {});
  }

  void continue_vote() {
    const Phase finished = std::exchange(phase_, Phase::none);
    if (finished == Phase::choosing) claim_lease();
    if (finished == Phase::confirming) confirm_lease();
    if (finished == Phase::returning) take_back_lines();
    if (phase_ == Phase::none) resources_.backend.arena().release(std::exchange(vote_, nullptr));
  }

  void claim_lease() {
    Ballot agreed;
    __builtin_memcpy(&agreed, vote_->words.data(), sizeof agreed);
    lease_bytes_ = static_cast<std::uint32_t>(agreed.bytes);
    const auto index = Pool::cheapest(agreed, static_cast<std::size_t>(team_.id >> 2U));
    if (!index) return vote_after(std::min(2 * period_, longest_lease_period));

    Pool& pool = lender_->pool();
    lease_ = *index;
    vote_->claimed = pool.claim(lease_, agreed, holder_, team_.group);
    // The second vote also shows that every member has prepared its lines.
    if (vote_->claimed) Communicator::prepare(resources_.port, pool.lines(lease_), first_count());
    vote_->words.front() = vote_->claimed ? 0 : 1;
    vote(Phase::confirming, vote_->words.first(1));
  }

  void confirm_lease() {
    Pool& pool = lender_->pool();
    if (vote_->words.front() != 0) {
      if (vote_->claimed) pool.abandon(lease_);
      return vote_after(std::min(2 * period_, longest_lease_period));
    }
    own(pool.lines(lease_), resources_.transport.scratch_bytes(), first_count());
    planner_ = &resources_.transport.planners().find(members_);
    ++planner_->users;
    communicator_->plan_with(planner_->planner);
    leased_at_ = weight_;
  }

  void take_back_lines() {
    if (region_->take_back(vote_->words)) {
      const rma::Extent lines = region_->heap().unclaimed();
      communicator_->begin_move(lines);
      on_channel_ = true;
      set_weight_unit(lines.bytes);
    }
    vote_after(std::min(2 * period_, longest_return_period));
    if (!region_->lends()) vote_at_ = never;
  }

  [[nodiscard]] rma::Sequence first_count() const {
    return resources_.backend.settings().first_count;
  }

  // What every call reads comes first.
  Communicator* communicator_ = nullptr;
  std::uint64_t calls_ = 0;
  std::uint64_t weight_ = 0;
  std::uint64_t vote_at_ = never;
  std::uint8_t weight_shift_ = 0;
  bool usable_ = false;  ///< It has lines, and has not offered them.
  bool on_channel_ = false;
  Phase phase_ = Phase::none;
  std::uint32_t period_ = 0;
  std::uint64_t voted_before_ = 0;  ///< The number of a call.

  const TeamResources<P>& resources_;
  const TeamState& team_;
  Leaseholder& holder_;
  std::uint64_t members_;  ///< As in `PlannerCache`.
  Region<P>* region_ = nullptr;
  Executor* executor_ = nullptr;
  Vote* vote_ = nullptr;

  Region<P>* lender_ = nullptr;
  PlannerCache::Entry* planner_ = nullptr;
  std::size_t lease_ = 0;
  std::uint64_t leased_at_ = 0;
  std::optional<std::uint32_t> lease_bytes_;  ///< As the last vote found; zero without a pool.
  /// The same at the first call that must keep its schedule. All such calls are planned for it.
  std::optional<std::uint32_t> kept_lease_bytes_;
  bool allows_messages_ = false;
};

}  // namespace tilecast::lib
