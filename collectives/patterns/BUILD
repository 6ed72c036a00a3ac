load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "patterns",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/memory",
        "//base/text",
        "//collectives/schedule",
        "//mpb/port",
        "//mpb/topology",
        "//rma/group",
    ],
)
