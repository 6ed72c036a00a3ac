load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "patterns",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/memory",
        "//collectives/schedule",
        "//mpb/port",
        "//mpb/topology",
        "//rma/group",
    ],
)
