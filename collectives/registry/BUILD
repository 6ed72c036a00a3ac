load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "registry",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/memory",
        "//base/text",
        "//collectives/algorithms",
        "//collectives/patterns",
        "//collectives/schedule",
    ],
)
