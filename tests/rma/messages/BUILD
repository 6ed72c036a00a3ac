load("//tools:rules.bzl", "catch_test", "hosted_library")

hosted_library(
    name = "endpoint",
    testonly = True,
    srcs = ["endpoint.cc"],
    hdrs = [
        "endpoint.hpp",
        "stress.hpp",
    ],
    deps = [
        "//rma/memory",
        "//rma/messages",
    ],
)

catch_test(
    name = "messages_test",
    srcs = [
        "emulated_test.cc",
        "native_test.cc",
    ],
    deps = [
        ":endpoint",
        "//emulator/chip",
        "//emulator/hosts",
        "//rma/baselines",
        "//tests/mpb/shm:threads",
    ],
)
