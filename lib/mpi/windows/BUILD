load("//tools:rules.bzl", "LATENCY_COPTS", "hosted_library")

hosted_library(
    name = "windows",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = LATENCY_COPTS,
    deps = [
        "//base/mapping",
        "//lib/mpi/datatypes",
        "//lib/mpi/messages",
        "//lib/mpi/objects",
        "//lib/runtime",
        "//lib/start/launch",
    ],
    alwayslink = True,
)
