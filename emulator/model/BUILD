load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "model",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    visibility = [
        "//emulator:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//emulator/chip",
        "//mpb:port",
    ],
)
