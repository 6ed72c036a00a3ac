load("//tools:rules.bzl", "LATENCY_COPTS", "hosted_library")

hosted_library(
    name = "kernel",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = LATENCY_COPTS,
    deps = [
        "//base/mapping",
        "//collectives/kernels",
        "//emulator/events",
        "//emulator/hardware",
        "//emulator/job",
        "//emulator/port",
        "//mpb/port",
        "//mpb/report",
    ],
)
