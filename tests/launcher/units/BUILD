load("//tools:rules.bzl", "catch_test")

catch_test(
    name = "run_test",
    srcs = ["run_test.cc"],
    deps = [
        "//launcher/native",
        "//launcher/processes",
    ],
)
