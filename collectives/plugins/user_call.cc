#include "collectives/plugins/user_call.hpp"

#include <algorithm>
#include <atomic>

namespace tilecast::collectives::plugins {
namespace {

static_assert(static_cast<int>(algorithm::Collective::exclusive_scan) ==
              static_cast<int>(Op::exclusive_scan));
static_assert(static_cast<int>(algorithm::Order::fixed) == static_cast<int>(Order::fixed));

// Atomic for a signal handler on the same thread.
constinit thread_local std::atomic<const UserCall*> running_call = nullptr;
constinit thread_local std::atomic<std::uint64_t> calls = 0;

class Running {
 public:
  explicit Running(const UserCall& call) {
    calls.store(calls.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    running_call.store(&call, std::memory_order_release);
  }
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running() { running_call.store(nullptr, std::memory_order_relaxed); }
};

algorithm::Tile tile_of(const void* team, int rank) {
  const Group& group = *static_cast<const Group*>(team);
  if (rank < 0 || rank >= group.size) {
    UserCall::running()->fail(base::Text("it asks for the tile of rank ", rank,
                                         ", and the ranks are 0 to ", group.size - 1));
  }
  const mpb::Tile tile = group.tile(rank);
  return {tile.x, tile.y};
}

/// Far more than any sensible schedule has. A count that is garbage would look like a hang.
double most_steps(const algorithm::Problem& problem) {
  const auto size = static_cast<double>(problem.size);
  const std::size_t elements = problem.bytes / problem.element_bytes;
  return 4096 + 16 * size * (size + static_cast<double>(elements));
}

}  // namespace

UserCall::UserCall(const Declaration& declaration, const Problem& problem,
                   const Parameters& parameters)
    : declaration_(declaration),
      problem_{.collective = static_cast<algorithm::Collective>(problem.op),
               .order = static_cast<algorithm::Order>(problem.order),
               .size = problem.size(),
               .root = is_rooted(problem.op) ? problem.root : 0,
               .bytes = problem.bytes,
               .element_bytes = combines(problem.op) ? problem.element_bytes : 1,
               .chunk = problem.bytes,
               .columns = problem.group->grid.columns,
               .rows = problem.group->grid.rows,
               .per_tile = problem.group->grid.per_tile,
               .team_ = problem.group,
               .tile_of_ = tile_of} {
  if (declaration.pipelined != 0 && parameters.chunk != 0) {
    problem_.chunk = std::min(parameters.chunk, problem.bytes);
  }
  std::copy_n(parameters.values.begin(), problem_.parameters.size(), problem_.parameters.begin());
}

template <class Function>
auto UserCall::call(const char* name, const Function& function) {
  function_ = name;
  try {
    const Running running(*this);
    return function();
  } catch (const Fault&) {
    throw;
  } catch (const std::exception& error) {
    fail(base::Text("it throws: ", error.what()));
  } catch (...) {
    fail(base::Text("it throws something that is no std::exception"));
  }
}

const char* UserCall::why_unsupported() {
  if (declaration_.why_unsupported == nullptr) return nullptr;
  // The planner chooses the chunk only once it knows that the problem is served.
  algorithm::Problem uncut = problem_;
  uncut.chunk = uncut.bytes;
  return call("why_unsupported", [&] { return declaration_.why_unsupported(uncut); });
}

algorithm::Shape UserCall::shape() {
  algorithm::Shape shape = call("shape", [&] { return declaration_.shape(problem_); });
  if (shape.steps < 0 || static_cast<double>(shape.steps) > most_steps(problem_)) {
    fail(base::Text("it has ", shape.steps, " steps, which cannot be meant"));
  }
  constexpr auto most = static_cast<int>(algorithm::most_transfers);
  if (std::min(shape.sends, shape.receives) < 0 || std::max(shape.sends, shape.receives) > most) {
    fail(base::Text("it has ", shape.sends, " sends and ", shape.receives,
                    " receives in a step, and each must be from 0 to ", most,
                    "; why_unsupported can refuse such a problem"));
  }
  if (shape.order > algorithm::Order::fixed) fail(base::Text("its order is no Order"));
  if (shape.scratch_bytes > SIZE_MAX / 2) fail(base::Text("its scratch space is negative"));
  shape.sends = std::max(shape.sends, 1);
  shape.receives = std::max(shape.receives, 1);
  const std::size_t longest_buffer =
      std::max(problem_.bytes * static_cast<std::size_t>(problem_.size), shape.scratch_bytes);
  shape.longest = shape.longest == 0 ? problem_.chunk : std::min(shape.longest, longest_buffer);
  // The planner may take it for the chunk, which must hold whole elements.
  const std::size_t element = problem_.element_bytes;
  shape.longest = problem_.bytes == 0 ? 0 : (shape.longest + element - 1) / element * element;
  return shape;
}

std::size_t UserCall::step(int rank, algorithm::Index index,
                           std::span<algorithm::detail::Transfer> storage) {
  rank_ = rank;
  index_ = index;
  algorithm::Step step(storage);
  call(nullptr, [&] { declaration_.step(problem_, rank, index, step); });
  return step.count();
}

void UserCall::fail(const base::Text& cause) const {
  const std::string start(heading().view());
  throw Fault((start + std::string(position().view())).append(cause.view()), start.size());
}

void UserCall::fail_in_step(int rank, const base::Text& cause) {
  rank_ = rank;
  fail(cause);
}

const UserCall* UserCall::running() { return running_call.load(std::memory_order_acquire); }
std::uint64_t UserCall::count() { return calls.load(std::memory_order_relaxed); }

base::Text UserCall::heading() const {
  const auto op = static_cast<Op>(problem_.collective);
  base::Text text('\'', declaration_.name.data());
  char separator = ':';
  for (std::size_t i = 0; i < algorithm::most_parameters; ++i) {
    const char* const name = declaration_.parameters[i].name.data();
    if (*name == '\0') break;
    text.append(base::Text(separator, name, '=', problem_.parameters[i]));
    separator = ',';
  }
  if (problem_.chunk < problem_.bytes) text.append(base::Text(separator, "chunk=", problem_.chunk));
  text.append(base::Text("' is faulty in ", op_name(op)));
  if (op != Op::barrier) text.append(base::Text(" of ", problem_.bytes, " B"));
  text.append(base::Text(" on ", problem_.size, " cores"));
  if (is_rooted(op)) text.append(base::Text(", root ", problem_.root));
  text.append(": ");
  return text;
}

base::Text UserCall::position() const {
  if (function_ != nullptr) return base::Text("in ", function_, ": ");
  return base::Text("rank ", rank_, ", step ", index_, ": ");
}

}  // namespace tilecast::collectives::plugins
