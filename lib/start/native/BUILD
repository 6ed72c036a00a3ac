load("//tools:rules.bzl", "LATENCY_COPTS", "hosted_library")

hosted_library(
    name = "native",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = LATENCY_COPTS,
    deps = [
        "//base/mapping",
        "//lib/cxx",
        "//lib/runtime",
        "//lib/start/attachment",
        "//lib/start/launch",
        "//mpb/shm",
    ],
)
