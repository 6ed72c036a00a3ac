load("//tools:rules.bzl", "program")

program(
    name = "streams",
    srcs = ["streams.cc"],
    deps = ["//lib:tilecast"],
)
