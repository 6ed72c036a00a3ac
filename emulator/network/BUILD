load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "network",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//emulator/chip",
        "//mpb/port",
        "//mpb/topology",
    ],
)
