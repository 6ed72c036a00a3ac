// The built-in kernels by vector width. Programs get the widest that their processor has.
#pragma once

#include <cstdint>

#include "tilecast/operators.hpp"

namespace tilecast::kernels {

enum class Width : std::uint8_t {
  baseline,  ///< What every processor of the target has: SSE2 on x86-64, NEON on AArch64.
  avx2,
};

Width widest();

/// `width` must not exceed `widest()`. Null if `op` does not apply to `scalar`.
detail::Kernel find(detail::Builtin op, detail::Scalar scalar, Width width);

}  // namespace tilecast::kernels
