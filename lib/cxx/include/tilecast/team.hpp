// A group of cores, and everything that they can do together.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ratio>
#include <span>
#include <string_view>
#include <utility>

#include "tilecast/one_sided.hpp"
#include "tilecast/operations.hpp"
#include "tilecast/region.hpp"
#include "tilecast/shared.hpp"
#include "tilecast/stream.hpp"

namespace tilecast {

using Duration = std::chrono::duration<std::int64_t, std::pico>;

/// A router's coordinates on a chip. Natively, x numbers the last-level caches and y the NUMA
/// nodes.
struct Tile {
  int x = 0;
  int y = 0;

  friend bool operator==(Tile, Tile) = default;
};

/// All members make a team's collective calls, allocations and splits in the same order. A team's
/// buffers, flags, requests and streams must be destroyed before it is.
class Team : public Operations<void> {
  using Kind = detail::Op;
  using Site = detail::Site;
  using StreamKind = detail::StreamKind;

 public:
  explicit Team(detail::TeamState& state);
  Team(Team&& other) noexcept
      : Operations(other.team_), owned_(std::exchange(other.owned_, nullptr)) {
    other.team_.state = nullptr;
  }
  /// The team that this held is destroyed with `other`.
  Team& operator=(Team&& other) noexcept {
    if (this == &other) return *this;
    team_ = other.team_;
    other.team_.state = nullptr;
    std::swap(owned_, other.owned_);
    return *this;
  }
  /// It waits for no other core, and the teams that this one has made may live on.
  ~Team() {
    if (owned_ != nullptr) destroy(detail::unwinding());
  }

  [[nodiscard]] int rank() const;
  [[nodiscard]] int size() const;
  [[nodiscard]] Tile tile() const;
  [[nodiscard]] Tile tile(int rank, Site site = {}) const;

  /// Since the job began. It is virtual time on the emulator.
  [[nodiscard]] Duration now() const;
  /// Tells the emulator that this core has computed for so many cycles. Elsewhere it does nothing.
  void compute(std::uint64_t cycles);
  /// The same, for as long as the chip takes for the flops or for the bytes, whichever is longer.
  void compute(Work work);

  /// Names this core's time in profiles and traces, for as long as the result lasts.
  [[nodiscard]] Region region(std::string_view name) { return {*team_.backend, name}; }

  /// The same calls, but each returns a `Request` at once. A team's collectives run in the order
  /// in which they were begun.
  [[nodiscard]] Operations<Request> async() { return Operations<Request>(team_); }

  using Operations::allreduce;
  using Operations::reduce;
  using Operations::scan;

  template <class T, class Op>
    requires(!detail::Range<T> && !detail::Range<Op>)
  [[nodiscard]] T allreduce(T value, const Op& op, const Options& options = {}, Site site = {}) {
    allreduce(std::span(&value, 1), op, options, site);
    return value;
  }
  /// The root gets the result, and the others their own value.
  template <class T, class Op>
    requires(!detail::Range<T> && !detail::Range<Op>)
  [[nodiscard]] T reduce(T value, const Op& op, int root, const Options& options = {},
                         Site site = {}) {
    reduce(std::span(&value, 1), op, root, options, site);
    return value;
  }
  template <class T, class Op>
    requires(!detail::Range<T> && !detail::Range<Op>)
  [[nodiscard]] T scan(T value, const Op& op, const Options& options = {}, Site site = {}) {
    scan(std::span(&value, 1), op, options, site);
    return value;
  }

  /// Sends and receives at once, so that a ring of these cannot deadlock.
  template <class Sent, class D>
  Received sendrecv(const Sent& sent, int to, D&& received, int from,
                    const MessageOptions& options = {}, Site site = {}) {
    using T = detail::Element<const Sent&>;
    return detail::exchange(state("sendrecv", site), detail::input_of<T>(sent),
                            {to, detail::type_of<T>(), options},
                            detail::output_of(std::forward<D>(received)),
                            {from, detail::type_of<detail::Element<D>>(), options}, site);
  }

  /// Waits for a message that such a `recv` would take, and leaves it there. The result counts
  /// elements of type `T`.
  template <class T = std::byte>
  Received probe(int from, const MessageOptions& options = {}, Site site = {}) {
    return detail::probe(state("probe", site), {from, detail::type_of<T>(), options}, site);
  }
  /// Empty if there is none yet.
  template <class T = std::byte>
  [[nodiscard]] std::optional<Received> try_probe(int from, const MessageOptions& options = {},
                                                  Site site = {}) {
    const detail::Message wanted{from, detail::type_of<T>(), options};
    Received found;
    if (!detail::try_probe(state("try_probe", site), wanted, found, site)) return std::nullopt;
    return found;
  }

  /// The largest allocation that would succeed, in bytes. Collectives borrow what is not
  /// allocated, and are faster with more.
  [[nodiscard]] std::size_t mpb_available() const;

  /// Collective, and it synchronises. The elements start unspecified.
  template <class T>
  [[nodiscard]] Buffer<T> allocate(std::size_t count, Site site = {}) {
    return Buffer<T>(reserve(count, detail::type_of<T>(), true, site), site);
  }
  /// Empty, on every member, if there is no room.
  template <class T>
  [[nodiscard]] std::optional<Buffer<T>> try_allocate(std::size_t count, Site site = {}) {
    const detail::SymmetricArray array = reserve(count, detail::type_of<T>(), false, site);
    if (array.team == nullptr) return std::nullopt;
    return Buffer<T>(array, site);
  }
  /// Collective, and it synchronises. Each member gets `count` elements, which start as zeros.
  template <class T>
  [[nodiscard]] Shared<T> share(std::size_t count, Site site = {}) {
    return Shared<T>(reserve_remote(count, detail::type_of<T>(), site), site);
  }
  /// Returns when all puts and gets that this core has begun are complete.
  void quiet(Site site = {});

  [[nodiscard]] Flag flag(Site site = {});
  [[nodiscard]] std::optional<Flag> try_flag(Site site = {});
  [[nodiscard]] Lock lock_of(int rank, Site site = {});

  /// Collective. Members that pass the same colour form a team.
  [[nodiscard]] Team split(int color, const SplitOptions& options = {}, Site site = {});
  /// Collective. The members whose tiles share this core's y, or its x.
  [[nodiscard]] Team row(Site site = {}) { return split(tile().y, {}, site); }
  [[nodiscard]] Team column(Site site = {}) { return split(tile().x, {}, site); }
  /// Collective. The same members and ranks, with collectives and messages of its own.
  [[nodiscard]] Team duplicate(Site site = {});
  /// Collective over the listed ranks alone, which all pass the same list. `ranks[i]` gets rank i.
  [[nodiscard]] Team subteam(std::span<const int> ranks, Site site = {});
  /// The rank in `other` of this team's `rank`. Empty if that core is no member of `other`.
  [[nodiscard]] std::optional<int> translate(int rank, const Team& other, Site site = {}) const;

  /// The two ends of a point-to-point stream. Opening one never waits.
  template <class T>
  [[nodiscard]] Stream<T> open_send(int to, const StreamOptions& options = {}, Site site = {}) {
    return open<T>({.end = StreamKind::End::send}, to, options, site);
  }
  template <class T>
  [[nodiscard]] Stream<T> open_recv(int from, const StreamOptions& options = {}, Site site = {}) {
    return open<T>({.end = StreamKind::End::receive}, from, options, site);
  }

  /// Opening the other streams is collective. Here the root pushes and the others pop.
  template <class T>
  [[nodiscard]] Stream<T> open_broadcast(int root, const StreamOptions& options = {},
                                         Site site = {}) {
    return open<T>({Kind::broadcast}, root, options, site);
  }
  /// All push, and the root pops.
  template <class T, class Op>
  [[nodiscard]] Stream<T> open_reduce(Op op, int root, const StreamOptions& options = {},
                                      Site site = {}) {
    return open_combining<T>({Kind::reduce}, op, root, options, site);
  }
  /// All push and pop.
  template <class T, class Op>
  [[nodiscard]] Stream<T> open_allreduce(Op op, const StreamOptions& options = {}, Site site = {}) {
    return open_combining<T>({Kind::allreduce}, op, 0, options, site);
  }
  /// The root pushes an element for each rank in turn, and all pop.
  template <class T>
  [[nodiscard]] Stream<T> open_scatter(int root, const StreamOptions& options = {},
                                       Site site = {}) {
    return open<T>({Kind::scatter}, root, options, site);
  }
  /// All push, and the root pops an element from each rank in turn.
  template <class T>
  [[nodiscard]] Stream<T> open_gather(int root, const StreamOptions& options = {}, Site site = {}) {
    return open<T>({Kind::gather}, root, options, site);
  }
  /// All push, and all pop an element from each rank in turn.
  template <class T>
  [[nodiscard]] Stream<T> open_allgather(const StreamOptions& options = {}, Site site = {}) {
    return open<T>({Kind::allgather}, 0, options, site);
  }

  /// For the library's own layers.
  friend detail::TeamState& state_of(const Team& team) { return team.state("a call"); }

 private:
  template <class T>
  Stream<T> open(StreamKind kind, int peer, const StreamOptions& options, Site site) {
    return open<T>({kind, detail::type_of<T>(), peer}, options, site);
  }

  template <class T, class Op>
  Stream<T> open_combining(StreamKind kind, const Op& op, int root, const StreamOptions& options,
                           Site site) {
    static_assert(std::is_trivially_copyable_v<Op>,
                  "A stream keeps a copy of its operator, which must therefore be trivially "
                  "copyable. Capture by reference.");
    const detail::StreamCall call{kind, detail::type_of<T>(), root, detail::describe<T>(op),
                                  sizeof(Op)};
    return open<T>(call, options, site);
  }

  template <class T>
  Stream<T> open(const detail::StreamCall& call, const StreamOptions& options, Site site) {
    return Stream<T>(detail::open_stream(state("opening a stream", site), call, options, site),
                     *team_.backend);
  }

  detail::SymmetricArray reserve(std::size_t count, detail::Type type, bool required, Site site);
  detail::SymmetricArray reserve_remote(std::size_t count, detail::Type type, Site site);
  void destroy(bool later);

  detail::TeamState* owned_;  ///< What the destructor destroys. Null for the world.
};

}  // namespace tilecast
