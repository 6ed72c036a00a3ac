load("//tools:rules.bzl", "portable_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//collectives:__subpackages__",
    "//lib:__subpackages__",
    "//rma:__subpackages__",
    "//tests:__subpackages__",
])

portable_library(
    name = "access",
    hdrs = [
        "access.hpp",
        "progress.hpp",
    ],
    deps = ["//mpb:port"],
)

portable_library(
    name = "arena",
    srcs = ["arena.cc"],
    hdrs = ["arena.hpp"],
)

portable_library(
    name = "heap",
    srcs = ["heap.cc"],
    hdrs = ["heap.hpp"],
    deps = [
        ":access",
        ":arena",
    ],
)
