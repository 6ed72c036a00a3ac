load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "hardware",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/hash",
        "//emulator/chip",
        "//emulator/events",
        "//emulator/memory",
        "//emulator/network",
        "//mpb/port",
    ],
)
