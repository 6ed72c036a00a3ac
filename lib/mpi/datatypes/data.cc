#include "lib/mpi/datatypes/data.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "lib/mpi/objects/process.hpp"

namespace tilecast::mpi {
namespace {

/// The checker follows so many runs of one buffer.
constexpr std::size_t most_held_runs = 256;

/// Calls `visit(first, bytes)` for each run in order, until that returns false.
template <class Visit>
bool walk(const Datatype& type, MPI_Aint origin, MPI_Count count, Visit& visit) {
  if (type.is_contiguous(count)) {
    return visit(origin + type.true_lower_bound, static_cast<std::size_t>(count * type.size));
  }
  for (; count > 0; --count, origin += type.extent) {
    if (type.dense) {
      if (!visit(origin + type.true_lower_bound, static_cast<std::size_t>(type.size))) return false;
      continue;
    }
    MPI_Aint start = origin;
    for (MPI_Count repeat = 0; repeat < type.repeats; ++repeat, start += type.stride) {
      for (const Datatype::Block& block : type.blocks) {
        const Datatype& old = *block.type;
        const MPI_Aint at = start + block.displacement;
        // Most blocks are contiguous, and need no call.
        const bool goes_on =
            old.is_contiguous(block.count)
                ? visit(at + old.true_lower_bound, static_cast<std::size_t>(block.count * old.size))
                : walk(old, at, block.count, visit);
        if (!goes_on) return false;
      }
    }
  }
  return true;
}

/// A column of a matrix has runs of one element, for which a call would take most of the time.
[[gnu::always_inline]] inline void copy(void* to, const void* from, std::size_t bytes) {
  if (bytes == 8) {
    std::memcpy(to, from, 8);
  } else if (bytes == 4) {
    std::memcpy(to, from, 4);
  } else {
    std::memcpy(to, from, bytes);
  }
}

class SignatureBuilder {
 public:
  explicit SignatureBuilder(std::size_t bytes) : left_(static_cast<MPI_Count>(bytes)) {}

  Signature build(const Datatype& type) {
    if (type.size > 0) add(type, left_ / type.size + 1);
    end_run();
    result_.whole = result_.whole && left_ == 0;
    return result_;
  }

 private:
  void add(const Datatype& type, MPI_Count count) {
    if (type.basic != nullptr) return add_basic(*type.basic, count * type.basic_count);
    for (count *= type.repeats; count > 0 && left_ > 0; --count) {
      for (const Datatype::Block& block : type.blocks) add(*block.type, block.count);
    }
  }

  void add_basic(const Datatype& basic, MPI_Count count) {
    if (left_ == 0) return;
    if (&basic != run_) end_run();
    const MPI_Count taken = std::min(count, left_ / basic.size);
    run_ = &basic;
    run_length_ += taken;
    result_.basic_count += taken;
    result_.untyped = result_.untyped || *basic.label == '\0';
    left_ -= taken * basic.size;
    if (taken < count) result_.whole = std::exchange(left_, 0) == 0;
  }

  void end_run() {
    if (run_ == nullptr) return;
    result_.digest = lib::derive_id(lib::derive_id(result_.digest, number_of(run_->handle())),
                                    static_cast<std::uint64_t>(std::exchange(run_length_, 0)));
  }

  MPI_Count left_;
  const Datatype* run_ = nullptr;
  MPI_Count run_length_ = 0;
  Signature result_;
};

std::span<const std::byte> bytes_in(const Run& run) {
  return {reinterpret_cast<const std::byte*>(run.first), run.bytes};
}

}  // namespace

Data Data::times(int copies) const {
  product(static_cast<MPI_Aint>(bytes()), copies);
  return {origin, count * copies, type};
}

Data checked_data(MPI_Aint origin, MPI_Count count, MPI_Datatype type, bool is_address) {
  if (count < 0) fail(MPI_ERR_COUNT, "the count %lld is negative", static_cast<long long>(count));
  if (count == 0 && type == MPI_DATATYPE_NULL) type = MPI_BYTE;
  Datatype& found = datatype_of(type);
  if (!found.committed) fail(MPI_ERR_TYPE, "the datatype has not been committed");
  if (product(count, found.size) == 0 || !is_address) return {origin, count, &found};
  if (origin == reinterpret_cast<MPI_Aint>(MPI_IN_PLACE)) {
    fail(MPI_ERR_BUFFER, "MPI_IN_PLACE cannot stand for this buffer");
  }
  if (origin == 0 && found.true_lower_bound == 0) {
    fail(MPI_ERR_BUFFER, "a buffer of %lld elements is a null pointer",
         static_cast<long long>(count));
  }
  return {origin, count, &found};
}

void pack(const Data& data, std::byte* to) {
  auto visit = [&to](MPI_Aint first, std::size_t bytes) {
    copy(to, reinterpret_cast<const void*>(first), bytes);
    to += bytes;
    return true;
  };
  if (data.bytes() > 0) walk(*data.type, data.origin, data.count, visit);
}

// On an emulated chip addresses decide cache hits. So that those do not depend on the host, a
// buffer that a cache might hold comes from the core's own arena: cores on fibers share the heap.
Bytes::Bytes(std::size_t size) : size_(size) {
  constexpr std::size_t longest_in_arena = std::size_t{4} << 20U;
  if (size <= longest_in_arena && process.backend != nullptr &&
      process.backend->chip().capabilities.virtual_time) {
    base::Arena& arena = process.backend->arena();
    first_ = {static_cast<std::byte*>(arena.allocate(std::max<std::size_t>(size, 1))), {&arena}};
  }
  if (first_ == nullptr) first_ = {new std::byte[size], {nullptr}};
}

void Bytes::Release::operator()(std::byte* first) const {
  arena != nullptr ? arena->release(first) : delete[] first;
}

Bytes packed(const Data& data) {
  Bytes result(data.bytes());
  pack(data, result.data());
  return result;
}

void unpack(std::span<const std::byte> from, const Data& data) {
  auto visit = [&from](MPI_Aint first, std::size_t bytes) {
    bytes = std::min(bytes, from.size());
    copy(reinterpret_cast<void*>(first), from.data(), bytes);
    from = from.subspan(bytes);
    return !from.empty();
  };
  if (!from.empty() && data.bytes() > 0) walk(*data.type, data.origin, data.count, visit);
}

std::vector<Run> runs_of(const Data& data, std::size_t bytes, std::size_t most) {
  std::vector<Run> runs;
  auto visit = [&](MPI_Aint first, std::size_t length) {
    if (runs.empty() || runs.back().first + static_cast<MPI_Aint>(runs.back().bytes) != first) {
      if (runs.size() == most) return false;
      runs.push_back({first, 0});
    }
    length = std::min(length, bytes);
    runs.back().bytes += length;
    bytes -= length;
    return bytes > 0;
  };
  if (bytes > 0 && data.bytes() > 0) walk(*data.type, data.origin, data.count, visit);
  return runs;
}

Run reach_of(const Data& data) {
  if (data.bytes() == 0) return {data.origin, 0};
  const MPI_Aint last = product(data.count - 1, data.type->extent);
  return {sum(data.origin, data.type->true_lower_bound + std::min<MPI_Aint>(last, 0)),
          static_cast<std::size_t>(sum(data.type->true_extent, std::abs(last)))};
}

Signature signature_of(const Datatype& type, std::size_t bytes) {
  return SignatureBuilder(bytes).build(type);
}

std::string describe(const Data& data) {
  const Datatype& type = *data.type;
  if (type.basic != nullptr) {
    return std::to_string(data.count * type.basic_count) + ' ' + type.basic->name;
  }
  return std::to_string(data.count) + " of " +
         (type.name.empty() ? "a datatype of mixed types" : type.name);
}

void HeldBuffers::hold(const Data& data, bool writes) {
  using Noted = mpb::Event::Kind;
  if (!process.checked) return;
  for (const Run& run : runs_of(data, data.bytes(), most_held_runs)) {
    runs_.push_back(run);
    note({.kind = writes ? Noted::request_writes : Noted::request_reads, .buffer = bytes_in(run)});
  }
}

void HeldBuffers::release() {
  for (const Run& run : runs_) note({.kind = mpb::Event::Kind::finished, .buffer = bytes_in(run)});
  runs_.clear();
}

}  // namespace tilecast::mpi
