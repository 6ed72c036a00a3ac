load("//tools:rules.bzl", "plain_test")

plain_test(
    name = "first_fit_test",
    size = "small",
    srcs = ["first_fit_test.cc"],
    deps = ["//base/memory"],
)
