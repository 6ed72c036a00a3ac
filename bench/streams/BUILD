load("//tools:rules.bzl", "program")

program(
    name = "streams",
    srcs = ["streams.cc"],
    deps = [
        "//bench/loops",
        "//lib:tilecast",
    ],
)
