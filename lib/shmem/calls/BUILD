load("//tools:rules.bzl", "LATENCY_COPTS", "hosted_library")

hosted_library(
    name = "calls",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = LATENCY_COPTS,
    deps = [
        "//base/hash",
        "//base/host",
        "//base/mapping",
        "//base/memory",
        "//base/version",
        "//collectives/schedule",
        "//lib/cxx",
        "//lib/cxx/include",
        "//lib/entry",
        "//lib/runtime",
        "//lib/shmem/include",
        "//lib/start/launch",
        "//lib/start/statics",
    ],
)
