load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "scc",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = [
        "//launcher/processes",
        "//mpb/scc:job",
    ],
)
