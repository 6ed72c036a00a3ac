load("//tools:rules.bzl", "catch_test")

catch_test(
    name = "fiber_test",
    size = "small",
    srcs = ["fiber_test.cc"],
    deps = ["//base/fiber"],
)
