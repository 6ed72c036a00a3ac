// How a program or a plug-in hands its algorithms to tilecast: as constants in a section of their
// own. They need no constructor, and the launcher can read their names without running the program.
// It is the end of <tilecast/algorithm.hpp>.
#pragma once

#include "tilecast/algorithm.hpp"  // NOLINT(misc-header-include-cycle)

namespace tilecast::algorithm::detail {

/// Rises with every change to the layout or the meaning of a type of these two headers.
inline constexpr std::uint32_t version = 1;

struct DeclaredParameter {
  std::array<char, 16> name = {};  ///< Empty if there is no such parameter.
  int least = 0;
  int most = 0;
  std::array<int, most_candidates> candidates = {};
};

/// The alignment keeps compilers from leaving gaps between the constants.
struct alignas(64) Declaration {
  std::uint32_t version = detail::version;  ///< It comes first in every version.
  std::uint32_t collectives = 0;
  std::uint32_t pipelined = 0;
  std::array<char, 32> name = {};
  std::array<DeclaredParameter, most_parameters> parameters = {};
  decltype(Algorithm::shape) shape = nullptr;
  decltype(Algorithm::step) step = nullptr;
  decltype(Algorithm::why_unsupported) why_unsupported = nullptr;
};

/// A name that is too long loses its terminator, and is refused when it is loaded.
template <std::size_t capacity>
consteval void copy_name(const char* name, std::array<char, capacity>& target) {
  for (std::size_t i = 0; name != nullptr && i < capacity && name[i] != '\0'; ++i) {
    target[i] = name[i];
  }
}

consteval Declaration declare(const Algorithm& algorithm) {
  Declaration declaration{.collectives = algorithm.collectives.bits,
                          .pipelined = algorithm.pipelined ? 1U : 0U,
                          .shape = algorithm.shape,
                          .step = algorithm.step,
                          .why_unsupported = algorithm.why_unsupported};
  copy_name(algorithm.name, declaration.name);
  for (std::size_t i = 0; i < most_parameters; ++i) {
    const Parameter& given = algorithm.parameters[i];
    declaration.parameters[i] = {{}, given.least, given.most, given.candidates};
    copy_name(given.name, declaration.parameters[i].name);
  }
  return declaration;
}

}  // namespace tilecast::algorithm::detail

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,*-avoid-c-arrays)
extern "C" {

// The linker's bounds of the section, in this program or library.
[[gnu::visibility("hidden")]] extern const char __start_tilecast_algorithms[];
[[gnu::visibility("hidden")]] extern const char __stop_tilecast_algorithms[];

/// The same in every version.
[[gnu::visibility("default")]] inline void tilecast_find_algorithms(const char** first,
                                                                    const char** end) {
  *first = __start_tilecast_algorithms;
  *end = __stop_tilecast_algorithms;
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,*-avoid-c-arrays)

#if __has_cpp_attribute(gnu::retain)
#define TILECAST_DETAIL_KEPT gnu::used, gnu::retain
#else
#define TILECAST_DETAIL_KEPT gnu::used
#endif

// The second constant makes the compiler emit the function.
#define TILECAST_ALGORITHM(constant)                                                              \
  [[TILECAST_DETAIL_KEPT,                                                                         \
    gnu::section("tilecast_algorithms")]] static constinit auto tilecast_declaration_##constant = \
      ::tilecast::algorithm::detail::declare(constant);                                           \
  [[gnu::used]] static constexpr auto tilecast_finder_##constant = &tilecast_find_algorithms
