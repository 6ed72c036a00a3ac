load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "scc",
    srcs = ["start.cc"],
    visibility = ["//visibility:public"],
    deps = [
        "//lib:runtime",
        "//lib/hosted:start_header",
        "//mpb/scc",
    ],
)
