load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "trace",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    visibility = ["//emulator:__pkg__"],
    deps = [
        "//emulator:job",
        "//mpb:port",
    ],
)
