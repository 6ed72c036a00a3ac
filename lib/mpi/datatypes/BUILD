load("//tools:rules.bzl", "LATENCY_COPTS", "hosted_library")

hosted_library(
    name = "datatypes",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = LATENCY_COPTS,
    deps = [
        "//base/memory",
        "//lib/cxx/include",
        "//lib/cxx/kernels",
        "//lib/mpi/objects",
        "//mpb/port",
    ],
    alwayslink = True,
)
