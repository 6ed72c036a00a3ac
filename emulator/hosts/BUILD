load("//tools:rules.bzl", "LATENCY_COPTS", "hosted_library")

hosted_library(
    name = "hosts",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = LATENCY_COPTS,
    deps = [
        "//base/fiber",
        "//base/mapping",
        "//base/text",
        "//emulator/check",
        "//emulator/job",
        "//emulator/kernel",
        "//emulator/port",
        "//emulator/profile",
        "//emulator/trace",
    ],
)
