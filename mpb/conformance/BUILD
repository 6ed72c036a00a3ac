load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "conformance",
    hdrs = [
        "conformance.hpp",
        "flags.hpp",
        "moves.hpp",
        "probe.hpp",
        "visibility.hpp",
    ],
    visibility = ["//:__subpackages__"],
    deps = ["//mpb:port"],
)
