// The built-in kernels by vector width. Programs get the widest that their processor has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "tilecast/operators.hpp"

namespace tilecast::kernels {

enum class Width : std::uint8_t {
  baseline,  ///< What every processor of the target has: SSE2 on x86-64, NEON on AArch64.
  avx2,
};

Width widest();

/// `width` must not exceed `widest()`. Null if `op` does not apply to `scalar`.
detail::Kernel find(detail::Builtin op, detail::Scalar scalar, Width width);

/// The built-in kernels have numbers that are the same in every process. Nothing for any other.
std::optional<std::size_t> number_of(detail::Kernel kernel);
/// Null if no kernel has that number.
detail::Kernel with_number(std::size_t number);

}  // namespace tilecast::kernels
