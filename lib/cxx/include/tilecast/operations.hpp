// The collectives and messages that a team offers in both a blocking and a non-blocking form.
#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include "tilecast/detail/calls.hpp"
#include "tilecast/request.hpp"

namespace tilecast {

/// Data is a contiguous range or one object. Where cores have blocks, the long side holds one for
/// each rank, and only a core that uses that side needs to size it. A call works in place if its
/// two sides coincide, or if the short one is this rank's block of the long one; any other overlap
/// is refused. `Result` is void in a `Team`, and `Request` in its `async()`.
template <class Result>
class Operations {
  using Kind = detail::Op;
  using Site = detail::Site;
  using Counts = std::span<const std::size_t>;
  static constexpr bool blocking = std::is_void_v<Result>;

 public:
  explicit Operations(const detail::TeamRef& team) : team_(team) {}

  Result barrier(const Options& options = {}, Site site = {}) {
    return issue({.kind = Kind::barrier}, options, site);
  }

  template <class D>
  Result broadcast(D&& data, int root, const Options& options = {}, Site site = {}) {
    return issue(in_place<D>(Kind::broadcast, data, root), options, site);
  }

  template <class In, class Out>
  Result scatter(In&& in, Out&& out, int root, const Options& options = {}, Site site = {}) {
    return issue(between<In, Out>(Kind::scatter, in, out, root), options, site);
  }

  template <class In, class Out>
  Result gather(In&& in, Out&& out, int root, const Options& options = {}, Site site = {}) {
    return issue(between<In, Out>(Kind::gather, in, out, root), options, site);
  }

  template <class In, detail::Range Out>
  Result allgather(In&& in, Out&& out, const Options& options = {}, Site site = {}) {
    return issue(between<In, Out>(Kind::allgather, in, out), options, site);
  }
  template <detail::Range D>
  Result allgather(D&& blocks, const Options& options = {}, Site site = {}) {
    detail::Collective call = in_place<D>(Kind::allgather, blocks);
    call.own_block_in_place = true;
    return issue(call, options, site);
  }

  template <detail::Range In, detail::Range Out>
  Result alltoall(In&& in, Out&& out, const Options& options = {}, Site site = {}) {
    return issue(between<In, Out>(Kind::alltoall, in, out), options, site);
  }
  template <detail::Range D>
  Result alltoall(D&& blocks, const Options& options = {}, Site site = {}) {
    return issue(in_place<D>(Kind::alltoall, blocks), options, site);
  }

  /// Rank r's block has `counts[r]` elements. The blocks lie end to end, or else begin at element
  /// `displacements[r]`. Only the root needs either.
  template <class In, class Out>
  Result scatterv(In&& in, Counts counts, Out&& out, int root, const Options& options = {},
                  Site site = {}) {
    return issue_with_counts(between<In, Out>(Kind::scatterv, in, out, root), {{counts}}, options,
                             site);
  }
  template <class In, class Out, std::convertible_to<int> Rank>
  Result scatterv(In&& in, Counts counts, Counts displacements, Out&& out, Rank root,
                  const Options& options = {}, Site site = {}) {
    return issue_with_counts(between<In, Out>(Kind::scatterv, in, out, root),
                             {{counts, displacements, true}}, options, site);
  }
  template <class In, class Out>
  Result gatherv(In&& in, Out&& out, Counts counts, int root, const Options& options = {},
                 Site site = {}) {
    return issue_with_counts(between<In, Out>(Kind::gatherv, in, out, root), {{counts}}, options,
                             site);
  }
  template <class In, class Out, std::convertible_to<int> Rank>
  Result gatherv(In&& in, Out&& out, Counts counts, Counts displacements, Rank root,
                 const Options& options = {}, Site site = {}) {
    return issue_with_counts(between<In, Out>(Kind::gatherv, in, out, root),
                             {{counts, displacements, true}}, options, site);
  }

  /// All members pass the same counts. If one passes displacements, each passes its own.
  template <class In, class Out>
  Result allgatherv(In&& in, Out&& out, Counts counts, const Options& options = {},
                    Site site = {}) {
    return issue_with_counts(between<In, Out>(Kind::allgatherv, in, out), {{counts}}, options,
                             site);
  }
  template <class In, class Out, detail::Range Displacements>
  Result allgatherv(In&& in, Out&& out, Counts counts, const Displacements& displacements,
                    const Options& options = {}, Site site = {}) {
    return issue_with_counts(between<In, Out>(Kind::allgatherv, in, out),
                             {{counts, displacements, true}}, options, site);
  }

  /// This core sends `in_counts[r]` elements to rank r, and receives `out_counts[r]` from it.
  template <detail::Range In, detail::Range Out>
  Result alltoallv(In&& in, Counts in_counts, Out&& out, Counts out_counts,
                   const Options& options = {}, Site site = {}) {
    return issue_with_counts(between<In, Out>(Kind::alltoallv, in, out),
                             {{in_counts}, {out_counts}}, options, site);
  }
  template <detail::Range In, detail::Range Out>
  Result alltoallv(In&& in, Counts in_counts, Counts in_displacements, Out&& out, Counts out_counts,
                   Counts out_displacements, const Options& options = {}, Site site = {}) {
    return issue_with_counts(
        between<In, Out>(Kind::alltoallv, in, out),
        {{in_counts, in_displacements, true}, {out_counts, out_displacements, true}}, options,
        site);
  }

  template <class In, detail::Range Out, class Op>
  Result reduce(In&& in, Out&& out, const Op& op, int root, const Options& options = {},
                Site site = {}) {
    return combine<Out>(between<In, Out>(Kind::reduce, in, out, root), op, options, site);
  }
  /// Only the root's data changes.
  template <detail::Range D, class Op>
    requires(!detail::Range<Op>)
  Result reduce(D&& data, const Op& op, int root, const Options& options = {}, Site site = {}) {
    return combine<D>(in_place<D>(Kind::reduce, data, root), op, options, site);
  }

  template <class In, detail::Range Out, class Op>
  Result allreduce(In&& in, Out&& out, const Op& op, const Options& options = {}, Site site = {}) {
    return combine<Out>(between<In, Out>(Kind::allreduce, in, out), op, options, site);
  }
  template <detail::Range D, class Op>
  Result allreduce(D&& data, const Op& op, const Options& options = {}, Site site = {}) {
    return combine<D>(in_place<D>(Kind::allreduce, data), op, options, site);
  }

  template <detail::Range In, class Out, class Op>
  Result reduce_scatter(In&& in, Out&& out, const Op& op, const Options& options = {},
                        Site site = {}) {
    return combine<Out>(between<In, Out>(Kind::reduce_scatter, in, out), op, options, site);
  }

  /// Rank r gets the combination of ranks 0 to r.
  template <class In, detail::Range Out, class Op>
  Result scan(In&& in, Out&& out, const Op& op, const Options& options = {}, Site site = {}) {
    return combine<Out>(between<In, Out>(Kind::scan, in, out), op, options, site);
  }
  template <detail::Range D, class Op>
  Result scan(D&& data, const Op& op, const Options& options = {}, Site site = {}) {
    return combine<D>(in_place<D>(Kind::scan, data), op, options, site);
  }

  /// Rank r gets the combination of ranks 0 to r - 1. Rank 0's output is left alone.
  template <class In, detail::Range Out, class Op>
  Result exclusive_scan(In&& in, Out&& out, const Op& op, const Options& options = {},
                        Site site = {}) {
    return combine<Out>(between<In, Out>(Kind::exclusive_scan, in, out), op, options, site);
  }
  template <detail::Range D, class Op>
  Result exclusive_scan(D&& data, const Op& op, const Options& options = {}, Site site = {}) {
    return combine<D>(in_place<D>(Kind::exclusive_scan, data), op, options, site);
  }

  /// Messages between two ranks arrive in order. A send may wait until it has been received.
  template <class D>
  Result send(D&& data, int to, const MessageOptions& options = {}, Site site = {}) {
    using T = detail::Element<D>;
    require_lifetime<D>();
    const detail::Message message{to, detail::type_of<T>(), options};
    if constexpr (blocking) {
      detail::send(state("send", site), detail::input_of<T>(data), message, site);
    } else {
      return Request(
          detail::begin_send(state("send", site), detail::input_of<T>(data), message, site));
    }
  }

  /// `from` may be `any_rank`. The blocking form returns a `Received`.
  template <class D>
  auto recv(D&& data, int from, const MessageOptions& options = {}, Site site = {}) {
    require_lifetime<D>();
    const detail::Message message{from, detail::type_of<detail::Element<D>>(), options};
    const detail::Output target = detail::output_of(std::forward<D>(data));
    if constexpr (blocking) {
      return detail::receive(state("recv", site), target, message, site);
    } else {
      return Request(detail::begin_receive(state("recv", site), target, message, site));
    }
  }

 protected:
  template <class In, class Out>
  static detail::Collective between(Kind kind, const In& in, Out& out, int root = 0) {
    using T = detail::Element<Out>;
    require_lifetime<In>();
    require_lifetime<Out>();
    return {.kind = kind,
            .in = detail::input_of<T>(in),
            .out = detail::output_of(out),
            .type = detail::type_of<T>(),
            .root = root};
  }

  template <class D>
  static detail::Collective in_place(Kind kind, D& data, int root = 0) {
    return between<D, D>(kind, data, data, root);
  }

  template <class Out, class Op>
  Result combine(detail::Collective call, const Op& op, const Options& options, Site site) {
    static_assert(blocking || std::is_trivially_copyable_v<Op> || std::is_function_v<Op>,
                  "A non-blocking reduction keeps a copy of its operator, which must therefore be "
                  "trivially copyable. Capture by reference.");
    if constexpr (std::is_function_v<Op>) {
      return combine<Out>(call, &op, options, site);
    } else {
      call.op = detail::describe<detail::Element<Out>>(op);
      return issue(call, options, site, sizeof(Op));
    }
  }

  Result issue(const detail::Collective& call, const Options& options, Site site,
               [[maybe_unused]] std::size_t op_bytes = 0) {
    if constexpr (blocking) {
      detail::perform(state(call.kind, site), call, options, site);
    } else {
      return Request(detail::begin(state(call.kind, site), call, op_bytes, options, site));
    }
  }

  Result issue_with_counts(detail::Collective call, const detail::Layout& layout,
                           const Options& options, Site site) {
    call.layout = &layout;
    return issue(call, options, site);
  }

  /// `call` is a name or a `Kind`. Only the result of `async()` can outlive its team.
  template <class Name>
  [[nodiscard]] detail::TeamState& state(Name call, Site site = {nullptr, 0}) const {
    return blocking ? team_.get(call, site) : team_.get_if_alive(call, site);
  }

  detail::TeamRef team_;  // NOLINT(misc-non-private-member-variables-in-classes)

 private:
  template <class D>
  static constexpr void require_lifetime() {
    static_assert(blocking || detail::outlives_call<D>,
                  "A temporary dies before a non-blocking call ends. Give it a name.");
  }
};

}  // namespace tilecast
