load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "planner",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.hpp"]),
    deps = [
        "//base/memory",
        "//base/text",
        "//collectives/patterns",
        "//collectives/registry",
        "//collectives/schedule",
        "//mpb/port",
    ],
)
