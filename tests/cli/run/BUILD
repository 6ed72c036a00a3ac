load("//tools:rules.bzl", "catch_test")

catch_test(
    name = "run_test",
    srcs = ["run_test.cc"],
    deps = [
        "//cli/run:lines",
        "//cli/run:placement",
    ],
)
