load("//tools:rules.bzl", "catch_test")

catch_test(
    name = "bench_test",
    srcs = ["bench_test.cc"],
    deps = [
        "//bench/loops",
        "//bench/results",
        "//bench/sweep",
        "//cli/files",
    ],
)
