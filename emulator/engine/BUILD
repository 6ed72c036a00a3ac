load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "engine",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    visibility = ["//emulator:__subpackages__"],
    deps = [
        "//emulator:job",
        "//emulator:mailbox",
        "//emulator/model",
    ],
)
