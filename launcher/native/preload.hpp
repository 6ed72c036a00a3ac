// Preloads lib/start/preload/malloc.cc into the cores, for --shared-heap. The command carries that
// library within itself, so it need not find it.
#pragma once

#include <string>

#include "base/files/descriptor.hpp"

namespace tilecast::launcher {

class Preload {
 public:
  Preload();

  /// In a core's process, before exec.
  void set_environment() const;

 private:
  base::Descriptor library_;
  std::string path_;
};

}  // namespace tilecast::launcher
