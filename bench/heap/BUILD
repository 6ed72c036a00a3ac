load("//tools:rules.bzl", "program")

program(
    name = "heap",
    srcs = ["heap.cc"],
    deps = ["//lib:tilecast"],
)
