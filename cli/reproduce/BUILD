load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "reproduce",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    # Enough for the matrix arithmetic, and quicker to build.
    copts = ["-O1"],
    deps = [
        "//bench/measure",
        "//bench/results",
        "//cli/bench",
        "//cli/command",
        "//emulator/chip",
        "//examples/lu:solver",
        "//lib:tilecast",
        "//third_party:fmt",
    ],
)
