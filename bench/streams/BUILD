load("//tools:rules.bzl", "program")

program(
    name = "streams",
    srcs = ["streams.cc"],
    deps = [
        "//bench/results:averages",
        "//lib:tilecast",
    ],
)
