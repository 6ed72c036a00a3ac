// Starts the runtime on one emulated core.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "emulator/port/port.hpp"
#include "lib/runtime/settings.hpp"
#include "lib/start/attachment/attachment.hpp"

namespace tilecast::emulated {

/// It may communicate with the other cores.
std::unique_ptr<hosted::Attachment> attach(emulator::Port& port, std::span<std::byte> arena,
                                           const lib::Settings& settings);

}  // namespace tilecast::emulated
