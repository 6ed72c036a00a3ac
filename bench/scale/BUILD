load("//tools:rules.bzl", "program")

program(
    name = "messages",
    srcs = ["messages.cc"],
    deps = ["//lib:tilecast"],
)

program(
    name = "teams",
    srcs = ["teams.cc"],
    deps = ["//lib:tilecast"],
)
