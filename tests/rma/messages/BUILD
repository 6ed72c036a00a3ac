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
    srcs = ["native_test.cc"],
    deps = [
        ":station",
        "//rma/messages:rendezvous",
        "//tests/mpb/shm:threads",
    ],
)
