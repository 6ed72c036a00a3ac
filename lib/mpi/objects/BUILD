load("//tools:rules.bzl", "LATENCY_COPTS", "hosted_library")

hosted_library(
    name = "objects",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = LATENCY_COPTS,
    deps = [
        "//base/host",
        "//lib/entry",
        "//lib/mpi/include",
        "//lib/runtime",
        "//lib/start/launch",
    ],
    alwayslink = True,
)
