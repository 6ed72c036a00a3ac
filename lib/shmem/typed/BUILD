load("//tools:rules.bzl", "LATENCY_COPTS", "hosted_library")

hosted_library(
    name = "typed",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = LATENCY_COPTS,
    deps = [
        "//lib/shmem/calls",
        "//lib/start/hosted",
        "//lib/start/launch",
    ],
    alwayslink = True,
)
