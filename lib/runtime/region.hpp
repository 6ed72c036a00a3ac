// The lines that a team has on all its members, and what it has lent of them: a grant to the teams
// of each split, and a pool for the teams that own none.
//
// A core destroys a team without waiting for any other. So lent lines come back in two steps: each
// core drops them on its own, and a later vote of the lender finds those that all have dropped.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <utility>

#include "lib/runtime/backend.hpp"
#include "lib/runtime/lease_pool.hpp"
#include "rma/memory/symmetric_heap.hpp"

namespace tilecast::lib {

struct Grant {
  rma::Extent lines;
  TeamState* revocable = nullptr;  ///< This core's team, if the program did not ask for the lines.
  bool dropped = false;
  Grant* next = nullptr;
};

/// It lasts as long as its team, or any team that it has lent to.
template <mpb::Port P>
class Region {
 public:
  /// `lines` are those that the team may allocate, and one that it may not. They are `grant` of
  /// `lender`, unless they are the world's or a lease.
  static Region& make(P& port, Backend& backend, rma::Extent lines, Region* lender = nullptr,
                      Grant* grant = nullptr) {
    return *new (reserve_private(backend, sizeof(Region)))
        Region(port, backend, lines, lender, grant);
  }

  [[nodiscard]] rma::SymmetricHeap& heap() { return heap_; }
  [[nodiscard]] LeasePool<P>& pool() { return pool_; }
  /// The latest first. All members have the same list.
  [[nodiscard]] Grant* grants() const { return grants_; }

  [[nodiscard]] bool lends() const { return grants_ != nullptr || pool_.size() > 0; }
  /// True while this core has a team that was made from it.
  [[nodiscard]] bool has_descendants() const { return users_ > 1; }

  Grant& add_grant(rma::Extent lines) {
    ++users_;
    grants_ = new (reserve_private(backend_, sizeof(Grant))) Grant{.lines = lines, .next = grants_};
    return *grants_;
  }

  void add_borrower() {
    ++users_;
    ++borrowers_;
  }
  void remove_borrower() {
    --borrowers_;
    leave();
  }
  /// Its team no longer has it.
  void disown() {
    if (grant_ != nullptr) grant_->revocable = nullptr;
    leave();
  }

  /// The largest allocation that would succeed, if the other members have dropped what this has.
  [[nodiscard]] std::size_t available() {
    for_each_dropped([this](rma::Extent lines) { heap_.release(lines.offset); });
    const std::size_t bytes = heap_.available();
    for_each_dropped([this](rma::Extent lines) { heap_.restore(lines); });
    return bytes;
  }

  // The vote has a word for the pool, and one for each grant. It is zero if the lines are dropped.

  [[nodiscard]] std::size_t ballot_words() const {
    std::size_t count = 1;
    for (const Grant* grant = grants_; grant != nullptr; grant = grant->next) ++count;
    return count;
  }

  void fill_ballot(std::span<std::uint64_t> words) {
    auto word = words.begin();
    *word = borrowers_ > 0 ? 1 : 0;
    // A team that is made during the vote must not lease what this core has given up.
    pool_.set_closed(borrowers_ == 0);
    for (const Grant* grant = grants_; grant != nullptr; grant = grant->next) {
      *++word = grant->dropped ? 0 : 1;
    }
  }

  /// Frees the lines whose words are zero. True if there were any.
  bool take_back(std::span<const std::uint64_t> agreed) {
    auto word = agreed.begin();
    bool freed = *word == 0 && pool_.size() > 0;
    if (freed) free_pool();
    pool_.set_closed(false);
    for (Grant** link = &grants_; *link != nullptr;) {
      if (*++word != 0) {
        link = &(*link)->next;
        continue;
      }
      free_grant(*link);
      freed = true;
    }
    return freed;
  }

 private:
  Region(P& port, Backend& backend, rma::Extent lines, Region* lender, Grant* grant)
      : backend_(backend),
        lender_(lender),
        grant_(grant),
        heap_(backend.arena(), lines, port.chip().line_bytes, port.chip().line_bytes),
        pool_(port, backend) {}

  template <class Visit>
  void for_each_dropped(Visit visit) {
    for (std::size_t index = 0; borrowers_ == 0 && index < pool_.size(); ++index) {
      visit(pool_.run(index));
    }
    for (const Grant* grant = grants_; grant != nullptr; grant = grant->next) {
      if (grant->dropped) visit(grant->lines);
    }
  }

  void free_pool() {
    for (std::size_t index = 0; index < pool_.size(); ++index) {
      heap_.release(pool_.run(index).offset);
    }
    pool_.clear();
  }

  /// Unlinks it too.
  void free_grant(Grant*& link) {
    heap_.release(link->lines.offset);
    backend_.arena().release(std::exchange(link, link->next));
  }

  void leave() {
    for (Region* region = this; region != nullptr && --region->users_ == 0;) {
      region->free_pool();
      while (region->grants_ != nullptr) region->free_grant(region->grants_);
      if (region->grant_ != nullptr) region->grant_->dropped = true;
      base::Arena& arena = region->backend_.arena();
      arena.release(std::exchange(region, region->lender_));
    }
  }

  Backend& backend_;
  Region* lender_;
  Grant* grant_;
  rma::SymmetricHeap heap_;
  LeasePool<P> pool_;
  Grant* grants_ = nullptr;
  int borrowers_ = 0;
  int users_ = 1;  ///< Its team, the borrowers, and the grants that this core has not dropped.
};

}  // namespace tilecast::lib
