load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "small",
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/configuration",
        "//base/memory",
        "//base/version",
        "//collectives/executor",
        "//collectives/registry",
        "//collectives/schedule",
        "//lib/runtime",
        "//mpb/port",
        "//rma/access",
        "//rma/channel",
    ],
)
