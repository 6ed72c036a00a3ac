load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "hosts",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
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
