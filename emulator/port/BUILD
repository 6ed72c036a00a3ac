load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "port",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/fiber",
        "//base/mapping",
        "//base/memory",
        "//base/text",
        "//emulator/hardware",
        "//emulator/job",
        "//mpb/port",
        "//mpb/profile",
        "//mpb/report",
    ],
)
