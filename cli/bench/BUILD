load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "bench",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = ["-O0"],
    visibility = ["//cli:__subpackages__"],
    deps = [
        "//bench/measure",
        "//bench/results",
        "//bench/sweep",
        "//cli:command",
        "//cli/files",
        "//cli/run:launcher",
        "//emulator/chip",
        "//third_party:fmt",
    ],
)
