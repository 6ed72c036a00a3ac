load("//tools:rules.bzl", "program")

program(
    name = "subject",
    testonly = True,
    srcs = ["subject.cc"],
    copts = ["-O0"],
    deps = ["//lib:tilecast"],
)
