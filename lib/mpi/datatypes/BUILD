load("//tools:rules.bzl", "LATENCY_COPTS", "hosted_library")

hosted_library(
    name = "datatypes",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = LATENCY_COPTS,
    deps = [
        "//base/memory",
        "//collectives/kernels",
        "//lib/cxx/include",
        "//lib/mpi/objects",
        "//mpb/port",
    ],
    alwayslink = True,
)
