load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "reproduce",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    # Enough for the matrix arithmetic, and quicker to build.
    copts = ["-O1"],
    visibility = ["//cli:__pkg__"],
    deps = [
        "//bench/measure",
        "//bench/results",
        "//cli:command",
        "//cli/bench",
        "//emulator/chip",
        "//examples/lu:solver",
        "//lib:tilecast",
        "//third_party:fmt",
    ],
)
