load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "network",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//emulator/chip",
        "//emulator/events",
        "//mpb/port",
        "//mpb/topology",
    ],
)
