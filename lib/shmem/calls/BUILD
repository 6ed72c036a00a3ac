load("//tools:rules.bzl", "LATENCY_COPTS", "portable_library")

portable_library(
    name = "calls",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = LATENCY_COPTS,
    deps = [
        "//base/hash",
        "//base/host:pause",
        "//base/memory",
        "//collectives/schedule",
        "//lib/cxx",
        "//lib/cxx/include",
        "//lib/entry:portable",
        "//lib/runtime",
        "//lib/shmem/include",
    ],
    alwayslink = True,
)
