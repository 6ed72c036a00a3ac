load("//tools:rules.bzl", "program")

program(
    name = "tilecast",
    visibility = ["//visibility:public"],
    deps = ["//cli/main"],
)
