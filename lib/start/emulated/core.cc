// The one place where the runtime is compiled for the emulator's port.

#include "lib/start/emulated/core.hpp"

#include "lib/runtime/runtime.hpp"

namespace tilecast::emulated {
namespace {

class Core final : public hosted::Attachment {
 public:
  Core(emulator::Port& port, std::span<std::byte> arena, const lib::Settings& settings)
      : port_(port), runtime_(port, arena, settings) {}

  lib::Backend& backend() override { return runtime_; }
  base::SparseMemory& remote_memory() override { return port_.remote_memory(); }

 private:
  emulator::Port& port_;
  lib::Runtime<emulator::Port> runtime_;
};

}  // namespace

std::unique_ptr<hosted::Attachment> attach(emulator::Port& port, std::span<std::byte> arena,
                                           const lib::Settings& settings) {
  return std::make_unique<Core>(port, arena, settings);
}

}  // namespace tilecast::emulated
