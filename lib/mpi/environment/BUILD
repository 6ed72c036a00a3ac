load("//tools:rules.bzl", "LATENCY_COPTS", "hosted_library")

hosted_library(
    name = "environment",
    srcs = glob(["*.cc"]),
    copts = LATENCY_COPTS,
    deps = [
        "//base/version",
        "//emulator/check",
        "//lib/entry",
        "//lib/mpi/datatypes",
        "//lib/mpi/include",
        "//lib/mpi/messages",
        "//lib/mpi/objects",
        "//lib/start/hosted",
        "//lib/start/launch",
    ],
    alwayslink = True,
)
