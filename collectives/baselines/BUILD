load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "baselines",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/memory",
        "//collectives/schedule",
        "//rma/baselines",
        "//rma/channel",
    ],
)
