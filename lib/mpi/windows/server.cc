#include "lib/mpi/windows/server.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <deque>
#include <memory>
#include <utility>

#include "lib/mpi/objects/remote_block.hpp"
#include "lib/runtime/completion_queue.hpp"
#include "lib/runtime/request_calls.hpp"

namespace tilecast::mpi {
namespace {

/// A part with a shadow is compared with its copy at each call, so a longer one gets none.
constexpr MPI_Aint longest_shadowed = 64 << 10;

struct Header {
  const void* window = nullptr;
  MPI_Aint first = 0;  ///< Of a contiguous target.
  std::size_t bytes = 0;
  std::size_t runs = 0;  ///< Of a target with gaps. The body begins with them.
  Update update;
  /// Only as much of this is sent as is used.
  std::array<std::byte, 64> operand{};

  [[nodiscard]] std::size_t operand_bytes() const { return update.operand_bytes(bytes); }
  [[nodiscard]] bool has_body() const { return runs > 0 || operand_bytes() > operand.size(); }
};

lib::Envelope envelope(Traffic traffic, int core) {
  return {.context = context_of(traffic, 0), .core = core, .exact = false};
}

std::byte* place_of(const Window& window, const Run& run, int origin) {
  if (window.flavour != MPI_WIN_FLAVOR_DYNAMIC) return window.base + run.first;
  const auto after = window.attached.upper_bound(run.first);
  if (after == window.attached.begin() ||
      std::prev(after)->second - run.first < static_cast<MPI_Aint>(run.bytes)) {
    process.backend->fail("MPI_ERR_RMA_RANGE: core ", origin, " accesses ", run.bytes,
                          " bytes of a dynamic window, at the address ", run.first,
                          ", which this core has not attached");
  }
  return reinterpret_cast<std::byte*>(run.first);
}

class Server final : public lib::ProgressHook {
 public:
  void add(Window& window) {
    if (windows_.empty()) {
      await_header();
      backend_.progress().attach(*this);
    }
    windows_.push_back(&window);
  }

  void remove(Call& call, Window& window) {
    // Replies may lie in the window's memory.
    call.wait_until([this] { return (retire_replies(), replies_.any() == nullptr); });
    std::erase(windows_, &window);
    if (!windows_.empty()) return;
    backend_.progress().detach(*this);
    static_cast<void>(backend_.messages().cancel(*next_));
    backend_.requests().retire(*next_);
  }

  /// Changes the shadows wherever the program has stored to their windows.
  void shadow_stores() const {
    for (const Window* const window : windows_) {
      const std::span<std::byte> known = window->shadowed.span();
      if (known.empty() || std::memcmp(known.data(), window->base, known.size()) == 0) continue;
      std::byte* const shadow =
          backend_.access().own(mpb::Space::remote) + window->own.shadow.offset;
      for (std::size_t at = 0; at < known.size(); ++at) {
        if (std::exchange(known[at], window->base[at]) != window->base[at])
          shadow[at] = ~shadow[at];
      }
    }
  }

 private:
  struct Job {
    Header header;
    lib::Pending* body = nullptr;
    Bytes staging;  ///< The body, unless that goes straight to the window.
  };

  bool advance(bool /*stalled*/) override {
    bool moved = retire_replies();
    for (; backend_.requests().complete(*next_); moved = true) {
      accept(backend_.requests().retire(*next_).core);
      await_header();
    }
    for (auto next = jobs_.begin(); next != jobs_.end();) {
      auto& [origin, queue] = *next;
      for (; !queue.empty() && has_arrived(queue.front()); moved = true) {
        carry_out(origin, queue.front());
        queue.pop_front();
      }
      next = queue.empty() ? jobs_.erase(next) : std::next(next);
    }
    return moved;
  }

  void await_header() {
    next_ = backend_.messages().begin_receive(backend_.world(),
                                              envelope(Traffic::window_headers, rma::any_core),
                                              std::as_writable_bytes(std::span(&header_, 1)));
  }

  void accept(int origin) {
    Job job{header_, nullptr, {}};
    if (header_.has_body()) {
      std::span<std::byte> body;
      if (header_.update.kind == Update::Kind::put && header_.runs == 0 && !process.checked) {
        body = {place_of(*find<Window>(header_.window), {header_.first, header_.bytes}, origin),
                header_.bytes};
      } else {
        job.staging = Bytes(header_.runs * sizeof(Run) + header_.operand_bytes());
        body = job.staging.span();
      }
      job.body = backend_.messages().begin_receive(backend_.world(),
                                                   envelope(Traffic::window_bodies, origin), body);
    }
    if (!jobs_.contains(origin) && has_arrived(job)) return carry_out(origin, job);
    jobs_[origin].push_back(std::move(job));
  }

  [[nodiscard]] bool has_arrived(const Job& job) const {
    return job.body == nullptr || backend_.requests().complete(*job.body);
  }

  void carry_out(int origin, const Job& job) {
    const Header& header = job.header;
    if (job.body != nullptr) backend_.requests().retire(*job.body);
    if (job.body != nullptr && !job.staging) return;
    if (header.update.kind == Update::Kind::flush) return reply(origin, {}, {});

    const Window& window = *find<Window>(header.window);
    const Run whole{header.first, header.bytes};
    if (header.update.kind == Update::Kind::get && header.runs == 0) {
      return reply(origin, {place_of(window, whole, origin), header.bytes}, {});
    }
    const std::span<const Run> runs =
        header.runs > 0 ? std::span(reinterpret_cast<const Run*>(job.staging.data()), header.runs)
                        : std::span(&whole, 1);
    const std::byte* const operand =
        job.staging ? job.staging.data() + header.runs * sizeof(Run) : header.operand.data();

    const Bytes target(header.bytes);
    std::byte* next = target.data();
    for (const Run& run : runs) next = std::copy_n(place_of(window, run, origin), run.bytes, next);
    if (header.update.fetches) {
      Bytes old = packed(data_of(target.span()));
      const std::span<const std::byte> bytes = old.span();
      reply(origin, bytes, std::move(old));
    }
    if (!header.update.apply(operand, target.span())) return;
    next = target.data();
    for (const Run& run : runs) {
      std::copy_n(next, run.bytes, place_of(window, run, origin));
      if (window.shadowed) std::copy_n(next, run.bytes, window.shadowed.data() + run.first);
      next += run.bytes;
    }
  }

  /// It keeps `memory` until the bytes have been sent.
  void reply(int origin, std::span<const std::byte> bytes, Bytes memory) {
    const lib::Envelope to = envelope(Traffic::window_replies, origin);
    if (backend_.messages().try_send(to, bytes)) return;
    lib::Pending& pending = *backend_.messages().begin_send(backend_.world(), to, bytes);
    pending.holder = new Bytes(std::move(memory));
    replies_.add(pending);
  }

  bool retire_replies() {
    const bool any = replies_.first_complete() != nullptr;
    while (lib::Pending* const pending = replies_.first_complete()) {
      const std::unique_ptr<Bytes> memory(static_cast<Bytes*>(pending->holder));
      backend_.requests().retire(*pending);
    }
    return any;
  }

  lib::Backend& backend_ = *process.backend;
  std::vector<Window*> windows_;
  Header header_;
  lib::Pending* next_ = nullptr;  ///< Receives `header_`.
  /// By origin: the accesses that wait for their body, or behind one that does.
  std::map<int, std::deque<Job>> jobs_;
  lib::CompletionQueue replies_{backend_};
};

Server& server() {
  static auto* const one = new Server;
  return *one;
}

}  // namespace

void start_serving(Window& window) {
  const auto bytes = static_cast<std::size_t>(window.own.bytes);
  if (process.checked && bytes > 0 && window.own.bytes <= longest_shadowed) {
    window.own.shadow = allocate_remote(bytes);
    static_cast<void>(process.backend->access().own(mpb::Space::remote));
    window.shadowed = packed(data_of({window.base, bytes}));
    process.before_calls = [] { server().shadow_stores(); };
  }
  window.served = true;
  server().add(window);
}

void stop_serving(Call& call, Window& window) {
  server().remove(call, window);
  if (window.own.shadow) release_remote(window.own.shadow);
}

void request_access(const Call& call, Window& window, std::size_t rank, const Access& access,
                    TransferSet& transfers) {
  constexpr auto library = Transfer::Owner::library;
  const int core = window.team().group.core(static_cast<int>(rank));
  Header header{
      .window = window.parts[rank].window, .bytes = access.bytes, .update = access.update};
  std::vector<Run> runs;
  if (access.bytes > 0) {
    header.first = reach_of(access.target).first;
    if (!access.target.is_contiguous()) runs = runs_of(access.target, access.bytes);
    header.runs = runs.size();
  }
  const std::size_t inline_bytes = header.has_body() ? 0 : header.operand_bytes();
  if (inline_bytes > 0) pack(access.operand, header.operand.data());

  if (access.update.fetches) {
    transfers.add().receive(call, library, envelope(Traffic::window_replies, core),
                            access.bytes > 0 ? access.result : data_of({}));
  }
  const auto header_bytes = std::as_bytes(std::span(&header, 1));
  transfers.add().send(call, library, envelope(Traffic::window_headers, core),
                       data_of(header_bytes.first(offsetof(Header, operand) + inline_bytes)),
                       /*copies=*/true);
  window.targets[rank].unconfirmed = !access.update.fetches;
  if (!header.has_body()) return;

  const lib::Envelope to = envelope(Traffic::window_bodies, core);
  if (runs.empty()) return transfers.add().send(call, library, to, access.operand);
  const std::span<const std::byte> layout = std::as_bytes(std::span(runs));
  Bytes body(layout.size() + header.operand_bytes());
  std::copy(layout.begin(), layout.end(), body.data());
  if (header.operand_bytes() > 0) pack(access.operand, body.data() + layout.size());
  transfers.add().send(call, to, std::move(body));
}

}  // namespace tilecast::mpi
