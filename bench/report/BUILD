load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "report",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    # Drawing takes little time, and optimising it would take long.
    copts = ["-O0"],
    visibility = ["//cli:__subpackages__"],
    deps = [
        "//bench/results",
        "//mpb:port",
        "//third_party:fmt",
    ],
)
