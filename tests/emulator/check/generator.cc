// A program is a sequence of steps, each on one node of a tree of teams. All cores draw the same
// sequence, and each does a step on its own team at that node, if it has one. So all calls have one
// global order, and cannot deadlock. Further steps may run while a step has requests or a stream
// under way.
#include "tests/emulator/check/generator.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "tests/lib/cxx/jobs.hpp"
#include "tests/lib/cxx/mixture.hpp"
#include "tilecast/simulate.hpp"
#include "tilecast/tilecast.hpp"

namespace tilecast::tests {
namespace {

using Byte = std::uint8_t;
using Bytes = std::vector<Byte>;

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t seed() { return engine_(); }
  std::size_t below(std::size_t limit) { return static_cast<std::size_t>(engine_() % limit); }
  bool one_in(std::size_t sides) { return below(sides) == 0; }
  template <class Range>
  auto& among(Range& choices) {
    return choices.at(below(choices.size()));
  }
  /// From 0 to `most`, and as often within a line or two as beyond.
  std::size_t length(std::size_t most) {
    const std::array<std::size_t, 4> scales{3, 70, most / 8, most};
    return below(std::min(among(scales), most) + 1);
  }

 private:
  std::mt19937_64 engine_;
};

/// A team, and what it has made.
struct Node {
  Team* team = nullptr;
  std::optional<Team> owned = {};  ///< Empty for the world.
  std::array<std::optional<Buffer<Byte>>, 3> buffers = {};
  std::optional<Flag> flag = {};
  std::array<std::unique_ptr<Node>, 2> children = {};
};

/// Enough for a team or a stream on any chip: three of the longest lines.
constexpr std::size_t least_team_bytes = 3 * 64;

/// One step on one team. Its members draw the same numbers.
class Step {
 public:
  /// `tag` is that of no other step. A step calls `meanwhile` at most once.
  Step(Node& node, std::uint64_t seed, int tag, const std::function<void()>& meanwhile)
      : node_(node),
        team_(*node.team),
        dice_(seed),
        salt_(dice_.seed()),
        tag_(tag),
        meanwhile_(meanwhile),
        root_(any_member()),
        distance_(any_member()) {}

  void run() {
    constexpr std::array steps{&Step::collective,          &Step::collective,
                               &Step::collective,          &Step::messages,
                               &Step::messages_to_root,    &Step::stream,
                               &Step::stream_to_next,      &Step::renew_buffer,
                               &Step::renew_flag,          &Step::pass_through_buffer,
                               &Step::pass_through_buffer, &Step::pass_through_buffer,
                               &Step::count_under_lock};
    (this->*dice_.among(steps))();
  }

 private:
  int any_member() { return static_cast<int>(dice_.below(size())); }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(team_.size()); }
  [[nodiscard]] int rank() const { return team_.rank(); }
  [[nodiscard]] int next() const { return (rank() + distance_) % team_.size(); }
  [[nodiscard]] int previous() const { return (rank() + team_.size() - distance_) % team_.size(); }
  [[nodiscard]] Bytes bytes_of(int from, std::size_t count) const {
    return pattern(count, salt_ + static_cast<std::uint64_t>(from));
  }

  void collective() {
    // A call that comes again may be replayed.
    const std::uint64_t seed = dice_.seed();
    constexpr std::size_t longest = 1200;
    for (std::size_t times = dice_.one_in(4) ? 2 : 0; times > 0; --times) {
      run_call(team_, seed, times, longest, [] {});
    }
    run_call(team_, seed, 0, longest, meanwhile_);
  }

  void messages() {
    const Bytes out = bytes_of(rank(), dice_.length(9000));
    const MessageOptions options{.tag = tag_, .up_to = dice_.one_in(3)};
    Bytes in(out.size() + (options.up_to ? 5 : 0));
    const int from = dice_.one_in(3) ? any_rank : previous();
    Received received;
    Request send;
    Request receive;
    switch (dice_.below(4)) {
      case 0:
        received = team_.sendrecv(out, next(), in, from, options);
        break;
      case 1:
        send = team_.async().send(out, next(), {.tag = tag_});
        received = team_.recv(in, from, options);
        break;
      case 2:
        receive = team_.async().recv(in, from, options);
        team_.send(out, next(), {.tag = tag_});
        received = receive.wait();
        break;
      default:
        send = team_.async().send(out, next(), {.tag = tag_});
        receive = team_.async().recv(in, from, options);
        meanwhile_();
        while (!receive.test()) team_.compute(500);
        received = receive.wait();
    }
    in.resize(received.count);
    expect(received.from == previous() && in == bytes_of(previous(), out.size()));
  }

  void messages_to_root() {
    const std::size_t count = dice_.length(2000);
    if (rank() != root_) return team_.send(bytes_of(rank(), count), root_, {.tag = tag_});
    Bytes in(count);
    for (std::size_t others = 1; others < size(); ++others) {
      const int from = team_.recv(in, any_rank, {.tag = tag_}).from;
      expect(in == bytes_of(from, count));
    }
  }

  /// What a core pushes in each row of a stream, and what it should pop.
  struct Rows {
    std::size_t pushed_width = 0;
    std::size_t popped_width = 0;
    Bytes pushed;
    Bytes popped;
  };

  /// Pushes and pops a few rows at a time. A core may be only one chunk ahead.
  void transfer(Stream<Byte>& in, Stream<Byte>& out, const Rows& rows, std::size_t count,
                const StreamOptions& options) {
    Bytes popped(count * rows.popped_width);
    const std::size_t pause = dice_.below(count + 1);
    for (std::size_t done = 0, piece = 0; done < count; done += piece) {
      piece = std::min(1 + dice_.below(std::max<std::size_t>(options.chunk, 1)), count - done);
      const bool singly = dice_.one_in(2);
      const bool flushes = dice_.one_in(8);
      if (rows.pushed_width > 0) {
        const auto part =
            std::span(rows.pushed).subspan(done * rows.pushed_width, piece * rows.pushed_width);
        for (const Byte element : part.first(singly ? part.size() : 0)) out.push(element);
        if (!singly) out.push(part);
        if (flushes) out.flush();
      }
      if (rows.popped_width > 0) {
        const auto part =
            std::span(popped).subspan(done * rows.popped_width, piece * rows.popped_width);
        for (Byte& element : part.first(singly ? part.size() : 0)) element = in.pop();
        if (!singly) expect(in.pop(part) == part.size());
      }
      if (done <= pause && pause < done + piece) meanwhile_();
    }
    if (rows.pushed_width > 0 && options.count == until_closed) out.close();
    if (rows.popped_width > 0) expect(in.done() && popped == rows.popped);
  }

  /// Half of the streams are told their count. One of the default chunk goes row by row.
  StreamOptions options_for(std::size_t& count) {
    const std::size_t chunk = dice_.one_in(3) ? 0 : 1 + dice_.length(200);
    count = dice_.below(4 * chunk + 4);
    return {.count = dice_.one_in(2) ? count : until_closed, .chunk = chunk, .tag = tag_};
  }

  void stream() {
    if (team_.mpb_available() < least_team_bytes) return;
    std::size_t count = 0;
    const StreamOptions options = options_for(count);
    const Bytes own = bytes_of(rank(), count);
    Bytes sums(count);
    Bytes all(count * size());
    for (std::size_t from = 0; from < size(); ++from) {
      const Bytes theirs = bytes_of(static_cast<int>(from), count);
      for (std::size_t row = 0; row < count; ++row) {
        sums[row] = static_cast<Byte>(sums[row] + theirs[row]);
        all[row * size() + from] = theirs[row];
      }
    }
    const auto use = [&](Stream<Byte> opened, const Rows& rows) {
      transfer(opened, opened, rows, count, options);
    };
    const std::size_t at_root = rank() == root_ ? 1 : 0;
    switch (dice_.below(6)) {
      case 0:
        return use(team_.open_broadcast<Byte>(root_, options),
                   {at_root, 1 - at_root, own, bytes_of(root_, count)});
      case 1:
        return use(team_.open_reduce<Byte>(sum, root_, options), {1, at_root, own, sums});
      case 2:
        return use(team_.open_allreduce<Byte>(sum, options), {1, 1, own, sums});
      case 3:
        return use(team_.open_scatter<Byte>(root_, options), {at_root * size(), 1, all, own});
      case 4:
        return use(team_.open_gather<Byte>(root_, options), {1, at_root * size(), own, all});
      default:
        return use(team_.open_allgather<Byte>(options), {1, size(), own, all});
    }
  }

  void stream_to_next() {
    std::size_t count = 0;
    const StreamOptions options = options_for(count);
    auto out = team_.open_send<Byte>(next(), options);
    auto in = team_.open_recv<Byte>(previous(), options);
    transfer(in, out, {1, 1, bytes_of(rank(), count), bytes_of(previous(), count)}, count, options);
  }

  /// Sometimes it takes all that is left.
  void allocate(std::optional<Buffer<Byte>>& buffer) {
    const std::size_t available = team_.mpb_available();
    buffer = team_.try_allocate<Byte>(dice_.one_in(6) ? available : dice_.length(available + 1));
  }

  void renew_buffer() {
    auto& buffer = dice_.among(node_.buffers);
    buffer.reset();
    if (dice_.one_in(2)) allocate(buffer);
  }

  void renew_flag() {
    node_.flag.reset();
    if (!dice_.one_in(3)) node_.flag = team_.try_flag();
  }

  /// Orders what this core has done before what the next one will do.
  void notify_next() {
    int token = 0;
    switch (dice_.below(node_.flag ? 6 : 3)) {
      case 0:
        return team_.barrier();
      case 1:
        team_.async().allreduce(std::span(&token, 1), sum).wait();
        return;
      case 2:
        team_.sendrecv(rank(), next(), token, previous(), {.tag = tag_});
        return;
      case 3:
        node_.flag->signal(next());
        while (!node_.flag->test()) team_.compute(500);
        return;
      default:
        node_.flag->signal(next());
        return node_.flag->wait();
    }
  }

  /// Where element `index` of the packed data lies in a slice.
  static std::size_t spread(const Strides& strides, std::size_t index) {
    return index / strides.length * strides.target + index % strides.length;
  }

  /// Returns true if the data is now in the next core's MPB, and false if in this one's.
  bool write(const Slice<Byte>& slice, const Strides& strides, const Bytes& data) {
    if (dice_.one_in(3)) {
      const std::span<Byte> local = slice.local();
      for (std::size_t at = 0; at < data.size(); ++at) local[spread(strides, at)] = data[at];
      return false;
    }
    if (strides.blocks == 1 && dice_.one_in(5)) {
      const Request receive =
          team_.async().recv(slice.local().first(data.size()), previous(), {.tag = tag_});
      team_.send(data, next(), {.tag = tag_});
      return true;
    }
    const bool pushes = dice_.one_in(2);
    const int to = pushes ? next() : rank();
    if (strides.blocks > 1) {
      slice.put(data, to, strides);
    } else if (dice_.one_in(2)) {
      slice.put(data, to);
    } else {
      const std::size_t half = data.size() / 2;
      const Request first = slice.start_put(std::span(data).first(half), to);
      slice.slice(half, data.size() - half).start_put(std::span(data).subspan(half), to).wait();
    }
    return pushes;
  }

  Bytes read(const Slice<Byte>& slice, const Strides& strides, bool here) {
    Bytes data(strides.blocks * strides.length);
    const int from = here ? rank() : previous();
    if (dice_.one_in(3) && here) {
      const std::span<Byte> local = slice.local();
      for (std::size_t at = 0; at < data.size(); ++at) data[at] = local[spread(strides, at)];
    } else if (strides.blocks > 1) {
      slice.get(data, from, {strides.blocks, strides.length, strides.target, strides.source});
    } else if (const auto copy =
                   dice_.one_in(4) ? team_.try_allocate<Byte>(data.size()) : std::nullopt) {
      slice.get(*copy, from);
      copy->get(data, rank());
    } else if (dice_.one_in(2)) {
      slice.get(data, from);
    } else {
      slice.start_get(data, from).wait();
    }
    return data;
  }

  /// Each core passes data to the next, through a part of a buffer.
  void pass_through_buffer() {
    auto& buffer = dice_.among(node_.buffers);
    if (!buffer) allocate(buffer);
    if (!buffer || buffer->size() == 0) return;
    const std::size_t count =
        dice_.one_in(4) ? buffer->size() : 1 + dice_.length(buffer->size() - 1);
    const Slice<Byte> slice = buffer->slice(dice_.below(buffer->size() - count + 1), count);
    Strides strides{.blocks = 1, .length = count, .source = count, .target = count};
    if (dice_.one_in(3)) {
      strides.blocks = 1 + dice_.below(std::min<std::size_t>(count, 9));
      strides.target = count / strides.blocks;
      strides.source = strides.length = 1 + dice_.length(strides.target - 1);
    }
    const std::size_t bytes = strides.blocks * strides.length;
    const bool pushed = write(slice, strides, bytes_of(rank(), bytes));
    notify_next();
    expect(read(slice, strides, pushed) == bytes_of(previous(), bytes));
    // A release synchronises too.
    dice_.one_in(3) ? buffer.reset() : team_.barrier();
  }

  void count_under_lock() {
    const auto counter = team_.try_allocate<int>(1);
    if (!counter) return;
    if (rank() == root_) counter->put(0, root_);
    team_.barrier();
    Lock lock = team_.lock_of(any_member());
    int count = 0;
    {
      std::unique_lock held(lock, std::defer_lock);
      if (dice_.one_in(2) || !held.try_lock()) held.lock();
      counter->get(count, root_);
      counter->put(count + 1, root_);
    }
    team_.barrier();
    counter->get(count, root_);
    expect(count == team_.size());
  }

  Node& node_;
  Team& team_;
  Dice dice_;
  std::uint64_t salt_;
  int tag_;
  const std::function<void()>& meanwhile_;
  int root_;
  int distance_;  ///< From each rank to its `next`.
};

/// One core's run of a program. All cores draw the same numbers, whatever their teams.
class Program {
 public:
  Program(Team& world, std::uint64_t seed) : dice_(seed), root_{.team = &world} {}

  /// `depth` steps have work under way.
  // NOLINTNEXTLINE(misc-no-recursion): steps nest, at most three deep.
  void run(std::size_t steps, int depth) {
    for (; steps > 0; --steps) {
      dawdle(*root_.team, dice_.seed());
      Node* const node = any_node();
      const std::uint64_t seed = dice_.seed();
      // A team must outlive its requests and streams.
      if (depth == 0 && dice_.one_in(8)) {
        if (node != nullptr) Dice(seed).among(node->children).reset();
        continue;
      }
      std::size_t inner = depth < 2 ? dice_.below(3) : 0;
      const std::function<void()> meanwhile = [&] { run(std::exchange(inner, 0), depth + 1); };
      const int tag = ++tags_;
      if (node != nullptr) Step(*node, seed, tag, meanwhile).run();
      meanwhile();
    }
  }

 private:
  /// Splits the teams on the path to it as needed. Null if one of them has too little MPB left.
  Node* any_node() {
    constexpr std::array<int, 6> depths{0, 0, 0, 1, 1, 2};
    Node* node = &root_;
    for (int depth = dice_.among(depths) + (dice_.one_in(12) ? 1 : 0); depth > 0; --depth) {
      const std::size_t index = dice_.below(root_.children.size());
      const std::uint64_t seed = dice_.seed();
      if (node == nullptr) continue;
      std::unique_ptr<Node>& child = node->children.at(index);
      if (child == nullptr) child = split(*node->team, Dice(seed));
      node = child.get();
    }
    return node;
  }

  static std::unique_ptr<Node> split(Team& team, Dice dice) {
    const std::size_t available = team.mpb_available();
    if (available < least_team_bytes) return nullptr;
    const int colours = 1 + static_cast<int>(dice.below(3));
    const int colour = dice.one_in(2) ? team.rank() % colours : team.rank() * colours / team.size();
    const SplitOptions options{.key = dice.one_in(2) ? -team.rank() : 0,
                               .mpb_bytes = dice.one_in(2) ? 0 : dice.below(available)};
    auto node = std::make_unique<Node>();
    if (dice.one_in(4)) {
      node->owned = team.duplicate();
    } else {
      node->owned = dice.one_in(8) ? team.row() : team.split(colour, options);
    }
    node->team = &*node->owned;
    return node;
  }

  Dice dice_;
  int tags_ = 0;
  Node root_;
};

}  // namespace

std::string check_generated_program(std::uint64_t seed) {
  constexpr std::array chips{"scc", "epiphany", "wormhole", "mesh", "torus"};
  constexpr std::array mpb_sizes{"4K", "5K", "8K", "8K", "16K", "64K"};
  constexpr std::size_t steps = 24;
  Dice dice(seed);
  const std::string chip = chips.at(seed % chips.size());
  const int cores = 1 + static_cast<int>(dice.below(dice.one_in(16) ? 48 : 10));
  SimulateOptions options{.check = true, .offload = dice.one_in(3)};
  if (!dice.one_in(4)) options.set.push_back(std::string("mpb=") + dice.among(mpb_sizes));
  if (dice.one_in(8)) options.set.emplace_back("line=64");
  if (options.offload) options.set.emplace_back("offload.issue_factor=4");
  if (!dice.one_in(4)) options.seed = dice.below(1000);
  const std::uint64_t program = dice.seed();
  try {
    simulate(chip, cores, [&](Team& world) { Program(world, program).run(steps, 0); }, options);
    return {};
  } catch (const std::exception& error) {
    std::string text =
        "program " + std::to_string(seed) + ", --chip " + chip + " -n " + std::to_string(cores);
    for (const std::string& setting : options.set) text += " --set " + setting;
    if (options.seed) text += " --seed " + std::to_string(*options.seed);
    return text + (options.offload ? " --progress engine: " : ": ") + error.what();
  }
}

}  // namespace tilecast::tests
