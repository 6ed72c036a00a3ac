load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "report",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    # Enough for the largest sweep. Optimising fully would take long.
    copts = ["-O1"],
    deps = [
        "//base/text",
        "//bench/results",
        "//third_party:fmt",
    ],
)
