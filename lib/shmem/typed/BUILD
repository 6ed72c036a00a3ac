load("//tools:rules.bzl", "LATENCY_COPTS", "portable_library")

portable_library(
    name = "typed",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = LATENCY_COPTS,
    deps = ["//lib/shmem/calls"],
    alwayslink = True,
)
