load("//tools:rules.bzl", "portable_library")

portable_library(
    name = "runtime",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//base/configuration",
        "//base/hash",
        "//base/memory",
        "//base/text",
        "//collectives/communicator",
        "//collectives/executor",
        "//collectives/patterns",
        "//collectives/planner",
        "//collectives/registry",
        "//collectives/schedule",
        "//mpb/port",
        "//rma/access",
        "//rma/group",
        "//rma/memory",
        "//rma/messages",
    ],
)
