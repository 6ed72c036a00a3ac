load("//lib/rcce:program.bzl", "c89_program")
load("//tools:rules.bzl", "program")

program(
    name = "requests",
    srcs = ["requests.cc"],
    deps = [
        "//bench/results:averages",
        "//lib:tilecast",
    ],
)

c89_program(
    name = "wait_lists",
    srcs = ["wait_lists.c"],
)

program(
    name = "teams",
    srcs = ["teams.cc"],
    deps = ["//lib:tilecast"],
)

program(
    name = "messages",
    srcs = ["messages.cc"],
    deps = ["//lib:tilecast"],
)
