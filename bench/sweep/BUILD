load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "sweep",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = ["-O0"],
    visibility = ["//tools:cli_and_above"],
    deps = [
        "//bench/results",
        "//cli:command",
        "//cli/files",
        "//mpb:port",
        "//third_party:fmt",
    ],
)
