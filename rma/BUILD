load("//tools:rules.bzl", "portable_library")

package(default_visibility = ["//tools:rma_and_above"])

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
