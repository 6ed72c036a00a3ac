// One-sided communication: buffers in the MPB, flags and locks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "tilecast/detail/calls.hpp"
#include "tilecast/request.hpp"

namespace tilecast {
namespace detail {

/// The same elements in the MPB, or the remote memory, of each of a team's members.
struct SymmetricArray {
  TeamState* team = nullptr;
  std::size_t offset = 0;
  std::size_t count = 0;
  std::size_t element_bytes = 1;
  lib::Backend* backend = nullptr;  ///< It stays when a move takes `team` away.
  std::uint64_t team_id = 0;
  bool remote = false;
  std::int8_t network = -1;  ///< -1 leaves the choice to the chip.

  /// Leaves this moved from.
  SymmetricArray take() { return std::exchange(*this, {.backend = backend, .remote = remote}); }
};

/// The other side of a put or get: private memory, or else this core's part of `own`.
struct Access {
  bool put = true;
  int rank = 0;
  Input source = {};
  Output target = {};
  const SymmetricArray* own = nullptr;
  const Strides* strides = nullptr;
};

void access(const SymmetricArray& array, const Access& how, Site site);
Pending* begin_access(const SymmetricArray& array, const Access& how, Site site);
void multicast(const SymmetricArray& array, Access how, std::span<const int> ranks, Site site);
SymmetricArray on_network(const SymmetricArray& array, int network, Site site);
SymmetricArray slice(const SymmetricArray& array, std::size_t first, std::size_t count, Site site);
void* own_pointer(const SymmetricArray& array);

/// Owns an array, and releases it together with the team's other members.
class Allocation {
 public:
  explicit Allocation(const SymmetricArray& array, Site site) : array_(array), site_(site) {}
  Allocation(Allocation&& other) noexcept : array_(other.array_.take()), site_(other.site_) {}
  /// The array that this held is released with `other`.
  Allocation& operator=(Allocation&& other) noexcept {
    std::swap(array_, other.array_);
    std::swap(site_, other.site_);
    return *this;
  }
  ~Allocation() {
    if (array_.team != nullptr) release(unwinding());
  }

 private:
  void release(bool later);

  SymmetricArray array_;
  Site site_;
};

}  // namespace detail

/// Some elements at the same place in every member's MPB or remote memory. A put or get covers as
/// many elements as its other side has, from the slice's start. That side is private data, or a
/// slice that stands for this core's own part.
template <class T>
class Slice {
 public:
  explicit Slice(const detail::SymmetricArray& array) : array_(array) {}

  [[nodiscard]] std::size_t size() const { return array_.count; }
  [[nodiscard]] Slice slice(std::size_t first, std::size_t count, detail::Site site = {}) const {
    return Slice(detail::slice(array_, first, count, site));
  }
  /// The same elements, whose transfers use network 0 or 1 on a chip that has two.
  [[nodiscard]] Slice on_network(int network, detail::Site site = {}) const {
    return Slice(detail::on_network(array_, network, site));
  }
  /// This core's elements, for plain loads and stores.
  [[nodiscard]] std::span<T> local() const {
    static_assert(alignof(T) <= 32,
                  "The MPB aligns buffers to a line, which may be just 32 bytes.");
    return {static_cast<T*>(detail::own_pointer(array_)), array_.count};
  }

  template <class D>
  void put(const D& source, int to, detail::Site site = {}) const {
    detail::access(array_, putting(source, to, nullptr), site);
  }
  template <class D>
  void get(D&& target, int from, detail::Site site = {}) const {
    detail::access(array_, getting(std::forward<D>(target), from, nullptr), site);
  }

  template <class D>
  void put(const D& source, int to, const Strides& strides, detail::Site site = {}) const {
    detail::access(array_, putting(source, to, &strides), site);
  }
  template <class D>
  void get(D&& target, int from, const Strides& strides, detail::Site site = {}) const {
    detail::access(array_, getting(std::forward<D>(target), from, &strides), site);
  }

  /// A put to each of `ranks`, which ascend. If they fill a rectangle of tiles on a chip with
  /// multicast, the data leaves this core only once.
  template <class D>
  void multicast(const D& source, std::span<const int> ranks, detail::Site site = {}) const {
    detail::multicast(array_, putting(source, 0, nullptr), ranks, site);
  }

  /// On a chip with DMA these return while the data is still moving.
  template <class D>
  Request start_put(D&& source, int to, detail::Site site = {}) const {
    static_assert(detail::outlives_call<D> || is_slice<D>, "A temporary dies before the put ends.");
    return Request(detail::begin_access(array_, putting(source, to, nullptr), site));
  }
  template <class D>
  Request start_get(D&& target, int from, detail::Site site = {}) const {
    static_assert(detail::outlives_call<D> || is_slice<D>, "A temporary dies before the get ends.");
    return Request(detail::begin_access(array_, getting(target, from, nullptr), site));
  }

 private:
  template <class D>
  static constexpr bool is_slice = std::is_base_of_v<Slice, std::remove_cvref_t<D>>;

  template <class D>
  static detail::Access putting(const D& source, int to, const Strides* strides) {
    if constexpr (is_slice<D>) {
      return {.rank = to, .own = &static_cast<const Slice&>(source).array_, .strides = strides};
    } else {
      return {.rank = to, .source = detail::input_of<T>(source), .strides = strides};
    }
  }

  template <class D>
  static detail::Access getting(D&& target, int from, const Strides* strides) {
    detail::Access how{.put = false, .rank = from, .strides = strides};
    if constexpr (is_slice<D>) {
      how.own = &static_cast<const Slice&>(target).array_;
    } else {
      static_assert(std::is_same_v<T, detail::Element<D>>,
                    "Both sides of this call must have elements of the same type.");
      how.target = detail::output_of(std::forward<D>(target));
    }
    return how;
  }

  template <class>
  friend class Buffer;
  template <class>
  friend class Shared;

  detail::SymmetricArray array_;
};

/// A slice that owns its lines. Destroying it is collective and synchronises the team.
template <class T>
class Buffer : public Slice<T> {
 public:
  explicit Buffer(const detail::SymmetricArray& array, detail::Site site)
      : Slice<T>(array), lines_(array, site) {}
  Buffer(Buffer&& other) noexcept
      : Slice<T>(other.array_.take()), lines_(std::move(other.lines_)) {}
  Buffer& operator=(Buffer&& other) noexcept {
    this->array_ = other.array_.take();
    lines_ = std::move(other.lines_);
    return *this;
  }
  ~Buffer() = default;

 private:
  detail::Allocation lines_;
};

/// A counter in every member's MPB. Destroying it is collective and synchronises the team.
class Flag {
 public:
  explicit Flag(const detail::SymmetricArray& array, detail::Site site);
  Flag(Flag&& other) noexcept
      : array_(other.array_.take()), line_(std::move(other.line_)), consumed_(other.consumed_) {}
  Flag& operator=(Flag&& other) noexcept {
    array_ = other.array_.take();
    line_ = std::move(other.line_);
    consumed_ = other.consumed_;
    return *this;
  }
  ~Flag() = default;

  /// Adds one to the counter at `rank`, after this core's earlier puts and gets. A counter has
  /// one writer at a time: a new one must be ordered after the last.
  void signal(int rank, detail::Site site = {}) const;
  /// Waits until this core's counter holds a signal, and consumes it.
  void wait(detail::Site site = {});
  /// Consumes a signal if there is one.
  [[nodiscard]] bool test(detail::Site site = {});

 private:
  [[nodiscard]] const detail::TeamState& team_for(const char* call, detail::Site site) const;

  detail::SymmetricArray array_;
  detail::Allocation line_;
  std::uint64_t consumed_ = 0;
};

/// A core's test-and-set register. It works with std::scoped_lock and the other standard wrappers,
/// for whose calls a report names the line at which the `Lock` was obtained.
class Lock {
 public:
  explicit Lock(detail::TeamState& team, int core, detail::Site site)
      : team_(&team), core_(core), site_(site) {}

  void lock(detail::Site site = {});
  [[nodiscard]] bool try_lock(detail::Site site = {});
  void unlock(detail::Site site = {});

 private:
  detail::TeamState* team_;
  int core_;
  detail::Site site_;
};

}  // namespace tilecast
