load("//tools:rules.bzl", "program")

program(
    name = "teams",
    srcs = ["teams.cc"],
    deps = ["//lib:tilecast"],
)
