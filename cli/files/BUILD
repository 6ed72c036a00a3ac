load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "files",
    srcs = ["files.cc"],
    hdrs = ["files.hpp"],
    visibility = ["//tools:cli_and_above"],
)
