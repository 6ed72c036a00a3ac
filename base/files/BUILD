load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "files",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
)
