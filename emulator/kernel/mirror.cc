#include "emulator/kernel/mirror.hpp"

#include "collectives/kernels/kernels.hpp"
#include "emulator/job/job.hpp"
#include "mpb/port/direct_move.hpp"

namespace tilecast::emulator {

void Mirror::begin(std::span<const std::byte> body) {
  const auto info = load<MirrorInfo>(body.data());
  open_ = true;
  buffers_ = info.buffers;
  kernel_ = kernels::with_number(info.kernel);
  bytes_.assign(body.begin() + sizeof info, body.end());
}

std::span<const std::byte> Mirror::end(PrivateRange result) {
  open_ = false;
  if (result.bytes == 0) return {};
  return {at(result), result.bytes};
}

std::byte* Mirror::at(PrivateRange range) {
  if (range.address == 0) return nullptr;
  std::size_t offset = 0;
  for (const PrivateRange& buffer : buffers_) {
    if (buffer.contains(range)) return &bytes_[offset + (range.address - buffer.address)];
    offset += buffer.bytes;
  }
  throw Failure("a core that runs ahead has left its call's buffers", Failure::misuse);
}

void Mirror::move(const MoveInfo& info, std::span<const std::byte> read,
                  std::vector<std::byte>& for_address) {
  const std::byte* source = read.data();
  if (info.from_private != 0) source = at({info.from_private, info.bytes});
  if (info.from_cached_line) source = &line_[info.from_address.offset & line_mask_];
  if (info.to_address) for_address.resize(info.bytes);

  const mpb::Combiner combiner{.kernel = kernel_, .element_bytes = info.element_bytes};
  mpb::Move move{.to_private = at({info.to_private, info.bytes}), .bytes = info.bytes};
  if (info.folds()) move.fold = {&combiner, at({info.operand, info.bytes}), info.operand_first};
  mpb::move_bytes(move, source, info.to_address ? for_address.data() : nullptr);
}

}  // namespace tilecast::emulator
