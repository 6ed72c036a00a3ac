load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "sweep",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    copts = ["-O0"],
    deps = [
        "//base/files",
        "//base/host",
        "//base/text",
        "//base/version",
        "//bench/results",
        "//third_party:fmt",
    ],
)
