load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "sweep",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = ["-O0"],
    visibility = [
        "//bench:__subpackages__",
        "//cli:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//bench/results",
        "//cli:command",
        "//cli/files",
        "//mpb:port",
        "//third_party:fmt",
    ],
)
