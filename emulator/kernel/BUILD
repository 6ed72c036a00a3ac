load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "kernel",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/mapping",
        "//emulator/events",
        "//emulator/hardware",
        "//emulator/job",
        "//emulator/port",
        "//mpb/port",
        "//mpb/report",
    ],
)
