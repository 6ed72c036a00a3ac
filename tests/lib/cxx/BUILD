load("//tools:rules.bzl", "catch_test", "hosted_library", "program")

hosted_library(
    name = "jobs",
    testonly = True,
    srcs = ["jobs.cc"],
    hdrs = ["jobs.hpp"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//lib:tilecast",
        "//lib/cxx/calls",
        "//lib/runtime",
        "//lib/start/emulated",
        "//tests/mpb/shm:threads",
    ],
)

hosted_library(
    name = "mixture",
    testonly = True,
    srcs = ["mixture.cc"],
    hdrs = ["mixture.hpp"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":jobs",
        "//collectives/planner",
        "//collectives/registry",
        "//lib/cxx/include",
        "//lib/runtime",
    ],
)

catch_test(
    name = "lib_test",
    srcs = [
        "data_test.cc",
        "deadlock_test.cc",
        "misuse_test.cc",
        "one_sided_test.cc",
        "overlap_test.cc",
        "repeat_test.cc",
        "stress_test.cc",
    ],
    deps = [
        ":jobs",
        ":mixture",
    ],
)

program(
    name = "long_job",
    testonly = True,
    srcs = ["long_job.cc"],
    deps = [
        ":jobs",
        ":mixture",
    ],
)

sh_test(
    name = "programs_test",
    srcs = ["programs_test.sh"],
    data = [
        ":long_job",
        "//:README.md",
        "//cli:tilecast",
        "//docs:tutorial.md",
        "//examples:hello",
        "//examples:hello.cc",
        "//examples:ring",
        "//examples:ring.cc",
        "//examples/lu",
        "//examples/lu:lu.hpp",
        "//examples/stencil",
        "//lib/cxx/include:public_headers",
        "//tests:cases",
    ],
)

sh_binary(
    name = "soak",
    testonly = True,
    srcs = ["soak.sh"],
    data = [
        ":long_job",
        "//cli:tilecast",
    ],
)
