load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "executor",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/memory",
        "//collectives/schedule",
        "//mpb/port",
        "//rma/channel",
        "//rma/messages",
    ],
)
