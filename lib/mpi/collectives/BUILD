load("//tools:rules.bzl", "LATENCY_COPTS", "hosted_library")

hosted_library(
    name = "collectives",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = LATENCY_COPTS,
    deps = [
        "//lib/mpi/datatypes",
        "//lib/mpi/messages",
        "//lib/mpi/objects",
        "//lib/runtime",
    ],
    alwayslink = True,
)
