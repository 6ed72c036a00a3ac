load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "job",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//emulator/chip",
        "//emulator/hardware",
        "//mpb/port",
        "//mpb/profile",
    ],
)
