load("//tools:rules.bzl", "hosted_library")

hosted_library(
    name = "fiber",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    deps = ["//third_party:boost_context"],
)
