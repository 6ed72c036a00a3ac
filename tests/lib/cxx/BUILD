load("@rules_cc//cc:defs.bzl", "cc_binary")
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
        "grid_test.cc",
        "misuse_test.cc",
        "one_sided_test.cc",
        "overlap_test.cc",
        "repeat_test.cc",
        "requests_test.cc",
        "shared_test.cc",
        "stress_test.cc",
        "teams_test.cc",
        "zero_copy_test.cc",
    ],
    deps = [
        ":jobs",
        ":mixture",
        "//base/memory",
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

program(
    name = "polls",
    testonly = True,
    srcs = ["polls.cc"],
    deps = [
        ":jobs",
        "//base/host",
    ],
)

sh_test(
    name = "polls_test",
    srcs = ["polls_test.sh"],
    data = [
        ":polls",
        "//cli:tilecast",
        "//tests:cases",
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
        "//examples/cg:cg.cc",
        "//examples/lu",
        "//examples/lu:lu.hpp",
        "//examples/stencil",
        "//lib/cxx/include:public_headers",
        "//tests:cases",
    ],
)

hosted_library(
    name = "heap_programs",
    testonly = True,
    srcs = ["heap_job.cc"],
    deps = ["//lib:tilecast"],
)

program(
    name = "heap_job",
    testonly = True,
    deps = [":heap_programs"],
)

cc_binary(
    name = "heap_job_with_own_malloc",
    testonly = True,
    srcs = ["own_malloc.c"],
    deps = [":heap_programs"],
)

program(
    name = "tickets",
    testonly = True,
    srcs = ["//tests/mpb/ports:tickets.cc"],
    deps = ["//lib:tilecast"],
)

sh_test(
    name = "remote_memory_test",
    srcs = ["remote_memory_test.sh"],
    data = [
        ":heap_job",
        ":heap_job_with_own_malloc",
        ":tickets",
        "//cli:tilecast",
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
