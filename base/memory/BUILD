load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "memory",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/configuration",
        "//base/hash",
    ],
)
