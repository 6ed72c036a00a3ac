load("//tools:rules.bzl", "hosted_library", "program")

hosted_library(
    name = "preload",
    hdrs = ["hooks.hpp"],
)

# It runs before any sanitizer has started, and `malloc` must not turn into a call of itself.
program(
    name = "malloc.so",
    srcs = ["malloc.cc"],
    copts = [
        "-fPIC",
        "-fno-builtin",
        "-fno-exceptions",
        "-fno-sanitize=all",
    ],
    linkopts = ["-ldl"],
    linkshared = True,
    visibility = ["//launcher/native:__pkg__"],
    deps = [":preload"],
)
