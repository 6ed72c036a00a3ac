load("//tools:rules.bzl", "catch_test", "hosted_library")

hosted_library(
    name = "station",
    testonly = True,
    srcs = ["station.cc"],
    hdrs = [
        "station.hpp",
        "stress.hpp",
    ],
    deps = ["//rma/messages"],
)

catch_test(
    name = "messages_test",
    srcs = [
        "emulated_test.cc",
        "native_test.cc",
    ],
    deps = [
        ":station",
        "//emulator/chip",
        "//emulator/hosts",
        "//rma/baselines",
        "//tests/mpb/shm:threads",
    ],
)
