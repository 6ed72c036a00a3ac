load("//tools:rules.bzl", "LATENCY_COPTS", "hosted_library")

hosted_library(
    name = "hardware",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = LATENCY_COPTS,
    deps = [
        "//base/hash",
        "//emulator/chip",
        "//emulator/events",
        "//emulator/memory",
        "//emulator/network",
        "//mpb/port",
    ],
)
