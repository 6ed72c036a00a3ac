load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "trace",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//emulator/job",
        "//mpb/profile",
        "//third_party:json",
    ],
)
