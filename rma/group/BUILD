load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "group",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/hash",
        "//base/memory",
        "//mpb/port",
    ],
)
