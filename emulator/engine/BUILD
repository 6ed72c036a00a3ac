load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "engine",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    visibility = [
        "//emulator:__subpackages__",
        "//tests/emulator:__pkg__",
    ],
    deps = [
        "//emulator:job",
        "//emulator:mailbox",
        "//emulator/model",
    ],
)
