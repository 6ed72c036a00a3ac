load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "report",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    # Drawing takes little time, and optimising it would take long.
    copts = ["-O0"],
    deps = [
        "//base/text",
        "//bench/results",
        "//third_party:fmt",
    ],
)
