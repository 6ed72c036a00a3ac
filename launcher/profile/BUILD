load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "profile",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//launcher/processes",
        "//lib/start/launch",
        "//mpb/profile",
        "//third_party:fmt",
        "//third_party:json",
    ],
)
