load("//tools:rules.bzl", "LATENCY_COPTS", "hosted_library")

hosted_library(
    name = "communicators",
    srcs = glob(["*.cc"]),
    copts = LATENCY_COPTS,
    deps = [
        "//lib/mpi/messages",
        "//lib/mpi/objects",
        "//lib/runtime",
    ],
    alwayslink = True,
)
