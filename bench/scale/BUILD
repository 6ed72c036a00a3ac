load("//tools:rules.bzl", "program")

program(
    name = "messages",
    srcs = ["messages.cc"],
    deps = ["//lib:tilecast"],
)
