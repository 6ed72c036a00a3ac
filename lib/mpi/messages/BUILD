load("//tools:rules.bzl", "LATENCY_COPTS", "hosted_library")

hosted_library(
    name = "messages",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = LATENCY_COPTS,
    deps = [
        "//base/memory",
        "//emulator/check",
        "//lib/mpi/datatypes",
        "//lib/mpi/include",
        "//lib/mpi/objects",
        "//lib/runtime",
    ],
    alwayslink = True,
)
