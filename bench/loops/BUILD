load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "loops",
    hdrs = glob(["*.hpp"]),
    visibility = [
        "//bench:__subpackages__",
        "//cli:__subpackages__",
        "//tests:__subpackages__",
    ],
)
