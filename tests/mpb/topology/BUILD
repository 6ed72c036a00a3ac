load("//tools:rules.bzl", "catch_test")

catch_test(
    name = "topology_test",
    srcs = ["topology_test.cc"],
    deps = ["//mpb/topology"],
)
