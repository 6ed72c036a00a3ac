load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "scc",
    srcs = ["start.cc"],
    visibility = ["//visibility:public"],
    deps = [
        "//lib/cxx",
        "//lib/cxx/calls",
        "//lib/runtime",
        "//lib/start/launch",
        "//mpb/scc",
    ],
)
