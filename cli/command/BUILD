load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "command",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    # Parsing a command line takes no time, and optimising CLI11 takes long.
    copts = ["-O0"],
    deps = ["//base/text"],
)
