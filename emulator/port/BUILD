load("//tools:rules.bzl", "LATENCY_COPTS", "hosted_library")

hosted_library(
    name = "port",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = LATENCY_COPTS,
    linkopts = ["-ldl"],
    deps = [
        "//base/fiber",
        "//base/host",
        "//base/mapping",
        "//base/memory",
        "//base/text",
        "//collectives/kernels",
        "//emulator/chip",
        "//emulator/hardware",
        "//emulator/job",
        "//mpb/port",
        "//mpb/profile",
        "//mpb/report",
    ],
)
