load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "remote_job",
    srcs = ["remote_job.cc"],
    hdrs = ["remote_job.hpp"],
    visibility = ["//cli:__subpackages__"],
    deps = [
        "//cli/run:launcher",
        "//cli/run:machine",
        "//mpb/scc:job",
    ],
)
