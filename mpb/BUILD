load("//tools:rules.bzl", "portable_library")

package(default_visibility = ["//:__subpackages__"])

portable_library(
    name = "port",
    hdrs = [
        "call.hpp",
        "chip.hpp",
        "costs.hpp",
        "direct_move.hpp",
        "move.hpp",
        "port.hpp",
        "scramble.hpp",
        "size.hpp",
        "text.hpp",
        "uninitialised.hpp",
    ],
)
