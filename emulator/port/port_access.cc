// The port's moves and flags. A misuse is caught here, while the core is still in the faulty call.
#include "base/text/text.hpp"
#include "emulator/hardware/move_info.hpp"
#include "emulator/port/port.hpp"
#include "mpb/port/direct_move.hpp"

#include <algorithm>
#include <cstdint>

namespace tilecast::emulator {
namespace {

std::uint64_t address_of(const std::byte* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

bool lies_in_line(mpb::Address start, std::size_t bytes, mpb::Address line,
                  std::uint32_t line_bytes) {
  return start && start.space == line.space && start.core == line.core &&
         start.offset >= line.offset && start.offset + bytes <= line.offset + line_bytes;
}

}  // namespace

std::uint64_t Port::checked_core(int core) {
  if (core < 0 || core >= chip().cores) {
    fail(base::Text("there is no core ", core, " in a job of ", chip().cores).view());
  }
  return static_cast<std::uint64_t>(core);
}

bool Port::in_range(mpb::Address start, std::size_t bytes) const {
  // The runtime gives out only those addresses in remote memory that it has committed.
  if (start.in_remote_memory()) return start.core >= 0 && start.core < chip().cores;
  return start.core >= 0 && start.core < chip().cores && bytes <= chip().mpb_bytes &&
         start.offset <= chip().mpb_bytes - bytes;
}

void Port::check_range(mpb::Address start, std::size_t bytes) {
  if (!in_range(start, bytes)) fail_bad_address(start, bytes);
}

void Port::check_flag(mpb::Address flag) {
  const std::size_t alignment = flag.in_mpb() ? chip().line_bytes : mpb::flag_bytes;
  if (!in_range(flag, mpb::flag_bytes) || (flag.offset & (alignment - 1)) != 0) {
    fail_bad_address(flag, mpb::flag_bytes);
  }
}

void Port::fail_bad_address(mpb::Address start, std::size_t bytes) {
  checked_core(start.core);
  if (in_range(start, bytes)) {
    fail(base::Text("a flag starts a line, and byte ", start.offset, " does not").view());
  }
  fail(base::Text(bytes, " bytes at byte ", start.offset, " lie outside an MPB of ",
                  chip().mpb_bytes, " bytes")
           .view());
}

void Port::invalidate_overlap(mpb::Address start, std::size_t bytes) {
  const mpb::Address line = context_->cached_flag;
  if (start.in_mpb() && start.core == line.core && start.offset < line.offset + chip().line_bytes &&
      line.offset < start.offset + bytes) {
    context_->cached_flag = {};
  }
}

/// A private source that lies outside the mirror is a constant of the library's.
bool Port::is_mirrored(const mpb::Move& move) const {
  const auto has_source = [&](const PrivateRange& buffer) {
    return buffer.contains({address_of(move.from_private), move.bytes});
  };
  return queue_ == nullptr &&
         (move.from_private == nullptr || std::ranges::any_of(mirror_->buffers, has_source));
}

MoveInfo Port::info_for(const mpb::Move& move, bool started) {
  if (move.then.flag) check_flag(move.then.flag);
  if (move.bytes == 0) return {.then = move.then, .started = started};
  if (move.from_address) check_range(move.from_address, move.bytes);
  if (move.to_address) check_range(move.to_address, move.bytes);
  if ((move.from_private != nullptr) == static_cast<bool>(move.from_address) ||
      (move.to_private == nullptr && !move.to_address)) {
    fail("a move needs one source and at least one target");
  }
  const mpb::Combiner* const combiner = move.fold.combiner;
  return {
      .from_private = address_of(move.from_private),
      .to_private = address_of(move.to_private),
      .operand = address_of(move.fold.operand),
      .from_address = move.from_address,
      .to_address = move.to_address,
      .bytes = move.bytes,
      .then = move.then,
      .element_bytes =
          combiner == nullptr ? 0 : static_cast<std::uint32_t>(combiner->element_bytes),
      .floating = combiner != nullptr && combiner->arithmetic == mpb::Arithmetic::floating,
      .hint = move.hint,
      .registers = move.registers,
      .from_cached_line =
          lies_in_line(move.from_address, move.bytes, context_->cached_flag, chip().line_bytes),
      .with_flag = lies_in_line(move.to_address, move.bytes, move.then.flag, chip().line_bytes),
      .started = started,
      .mirrored = mirror_ && is_mirrored(move),
      .operand_first = move.fold.operand_first,
  };
}

[[gnu::flatten]] void Port::issue_move(const mpb::Move& move, bool started, Copy copy) {
  const Scope scope(*this);
  MoveInfo info = info_for(move, started);
  info.copy = copy;
  if (info.to_address || info.then.flag) polls_.acted();
  if (move.bytes > CommandBuffer::part_bytes(chip().mpb_bytes) &&
      (move.from_address || move.to_address)) [[unlikely]] {
    return issue_long_move(move, info);
  }
  const std::byte* source = move.from_private;
  if (info.from_cached_line)
    source = &context_->line[move.from_address.offset - context_->cached_flag.offset];
  if (info.mirrored || copy == Copy::more) source = nullptr;
  const std::size_t payload = info.to_address && source != nullptr ? move.bytes : 0;

  std::byte* const body = reserve(Opcode::move, 0, sizeof info + payload);
  std::memcpy(body, &info, sizeof info);
  if (source != nullptr) mpb::move_bytes(move, source, payload != 0 ? body + sizeof info : nullptr);
  append(sizeof info + payload);

  if (info.core_needs_source()) {
    hand_over();
    if (info.folds() && info.to_address) {
      mpb::move_bytes(move, commands_.reply(), reserve(Opcode::folded, 0, move.bytes));
      append(move.bytes);
    } else {
      mpb::move_bytes(move, commands_.reply(), nullptr);
    }
  }
  invalidate_overlap(info.to_address, info.bytes);
  invalidate_overlap(info.then.flag, mpb::flag_bytes);
}

/// A move of remote memory that does not fit the command buffer. The kernel still sees one move.
[[gnu::noinline]] void Port::issue_long_move(const mpb::Move& move, const MoveInfo& info) {
  if (info.folds() || (move.to_private != nullptr && move.to_address)) {
    fail("a move that is longer than an MPB must be a plain put or get");
  }
  const std::size_t part = CommandBuffer::part_bytes(chip().mpb_bytes);
  const bool has_payload = move.from_private != nullptr && info.copy != Copy::more;
  for (std::size_t done = 0; has_payload && done < move.bytes; done += part) {
    post(Opcode::payload, 0, {move.from_private + done, std::min(part, move.bytes - done)});
  }
  post(Opcode::move, 0, std::as_bytes(std::span(&info, 1)));
  for (std::size_t done = 0; info.core_needs_source() && done < move.bytes; done += part) {
    if (done > 0) post(Opcode::next_part);
    hand_over();
    std::memcpy(move.to_private + done, commands_.reply(), std::min(part, move.bytes - done));
  }
  invalidate_overlap(info.then.flag, mpb::flag_bytes);
}

void Port::multicast(const mpb::Multicast& puts) {
  const Scope scope(*this);
  if (!chip().capabilities.multicast) fail("this chip has no multicast");
  int last = chip().cores - 1;
  while (last >= 0 && !puts.reaches(chip(), core_, last)) --last;
  for (const mpb::Move& given : puts.moves) {
    if (given.bytes == 0 || !given.to_address || given.to_private != nullptr ||
        given.fold.combiner != nullptr ||
        (given.from_address && given.from_address.core != core_)) {
      fail("a multicast must be a plain put from this core's own memory");
    }
    if (given.to_address.in_remote_memory() && !chip().controllers.empty()) {
      fail("a multicast cannot reach memory behind a controller");
    }
    mpb::Move move = given;
    move.hint = puts.moves.front().hint;
    Copy end = Copy::last;
    if (puts.linked) end = &given == &puts.moves.back() ? Copy::linked : Copy::keeps_path;
    for (int core = 0; core <= last; ++core) {
      if (!puts.reaches(chip(), core_, core)) continue;
      issue_move(copy_for(core, move), true, core == last ? end : Copy::more);
    }
  }
}

void Port::await_all_but(std::size_t count) {
  if (chip().capabilities.dma_ports > 0 || config_.observed) submit(Opcode::await, count);
}

[[gnu::flatten]] void Port::write_flag(mpb::Signal signal) {
  const Scope scope(*this);
  check_flag(signal.flag);
  polls_.acted();
  invalidate_overlap(signal.flag, mpb::flag_bytes);
  post(Opcode::write_flag, 0, std::as_bytes(std::span(&signal, 1)));
}

mpb::Address Port::line_of(mpb::Address flag) const {
  if (!flag.in_mpb()) return {};
  return {flag.core, flag.offset & ~std::size_t{chip().line_bytes - 1}};
}

mpb::FlagValue Port::cache_line(mpb::Address flag) {
  const std::size_t in_line = flag.offset & (chip().line_bytes - 1);
  context_->cached_flag = line_of(flag);
  std::memcpy(context_->line.data(), commands_.reply(), context_->line.size());
  return load<mpb::FlagValue>(&context_->line[in_line & ~(mpb::flag_bytes - 1)]);
}

mpb::FlagValue Port::read_flag(mpb::Address flag) {
  const Scope scope(*this);
  check_range(mpb::word_of(flag), mpb::flag_bytes);
  post(Opcode::read_flag, 0, std::as_bytes(std::span(&flag, 1)));
  hand_over();
  return cache_line(flag);
}

[[gnu::flatten]] mpb::Woken Port::wait_any(std::span<const mpb::Watch> watches) {
  const Scope scope(*this);
  const std::size_t most = (CommandBuffer::max_body_bytes + chip().mpb_bytes) / sizeof(mpb::Watch);
  if (watches.empty() || watches.size() > most) {
    fail(base::Text("a wait needs from 1 to ", most, " flags, not ", watches.size()).view());
  }
  for (const mpb::Watch& watch : watches) check_range(mpb::word_of(watch.flag), mpb::flag_bytes);
  if (const mpb::Watch& only = watches.front();
      mirror_ && queue_ == nullptr && watches.size() == 1 && only.until == mpb::Until::equal) {
    // The answer is known, and the kernel keeps the line.
    post(Opcode::wait, no_reply, std::as_bytes(watches));
    context_->cached_flag = line_of(only.flag);
    return {0, only.value};
  }
  post(Opcode::wait, 0, std::as_bytes(watches));
  if (queue_ == nullptr) {
    status_.awaited = watches.front().flag;
    status_.log.blocks(call_, messages_);
  }
  const std::size_t index = hand_over();
  if (queue_ == nullptr) status_.awaited = {};
  return {index, cache_line(watches[index].flag)};
}

}  // namespace tilecast::emulator
