load("//tools:rules.bzl", "catch_test", "hosted_library")

hosted_library(
    name = "station",
    testonly = True,
    srcs = ["station.cc"],
    hdrs = [
        "station.hpp",
        "stress.hpp",
    ],
    deps = ["//rma/messages:messenger"],
)

catch_test(
    name = "messages_test",
    srcs = [
        "emulated_test.cc",
        "native_test.cc",
    ],
    deps = [
        ":station",
        "//emulator:fibers",
        "//emulator/chip",
        "//rma/messages:rendezvous",
        "//tests/mpb/shm:threads",
    ],
)
