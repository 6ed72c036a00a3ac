load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "bare",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/configuration",
        "//base/memory",
        "//lib/entry:bare",
        "//lib/runtime",
        "//lib/shmem/calls",
        "//lib/shmem/typed",
    ],
    alwayslink = True,
)
