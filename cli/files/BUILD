load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "files",
    srcs = ["files.cc"],
    hdrs = ["files.hpp"],
    visibility = [
        "//bench:__subpackages__",
        "//cli:__subpackages__",
        "//tests:__subpackages__",
    ],
)
