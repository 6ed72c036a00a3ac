load("//tools:rules.bzl", "program")

program(
    name = "streams",
    srcs = ["streams.cc"],
    deps = [
        "//bench/results:averages",
        "//lib:tilecast",
    ],
)

program(
    name = "gains",
    srcs = ["gains.cc"],
    deps = [
        "//base/text",
        "//examples/lu:solver",
        "//examples/stencil:solver",
        "//lib:tilecast",
    ],
)
