load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "memory",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//emulator/chip",
        "//emulator/network",
    ],
)
