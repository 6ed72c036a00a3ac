load("//lib/rcce:program.bzl", "c89_program")
load("//tools:rules.bzl", "catch_test", "hosted_library", "program")

exports_files(["read_trace.py"])

program(
    name = "bugs",
    testonly = True,
    srcs = ["bugs.cc"],
    copts = ["-O0"],
    deps = ["//lib:tilecast"],
)

c89_program(
    name = "rcce_bugs",
    testonly = True,
    srcs = ["rcce_bugs.c"],
    local_defines = ["GORY"],
)

sh_test(
    name = "findings_test",
    srcs = ["findings_test.sh"],
    data = [
        "bugs.cc",
        ":bugs",
        ":rcce_bugs",
        "//cli:tilecast",
        "//examples:hello",
        "//examples:ring",
        "//examples/lu",
        "//examples/rcce:stencil",
        "//examples/stencil",
        "//tests:cases",
    ],
)

sh_test(
    name = "trace_test",
    srcs = ["trace_test.sh"],
    data = [
        "read_trace.py",
        ":bugs",
        ":rcce_bugs",
        "//cli:tilecast",
        "//examples:ring",
        "//tests:cases",
    ],
)

hosted_library(
    name = "generator",
    testonly = True,
    srcs = ["generator.cc"],
    hdrs = ["generator.hpp"],
    deps = [
        "//lib/cxx/include",
        "//tests/lib/cxx:jobs",
        "//tests/lib/cxx:mixture",
    ],
)

program(
    name = "generated",
    testonly = True,
    srcs = ["generated.cc"],
    deps = [":generator"],
)

catch_test(
    name = "check_test",
    srcs = ["check_test.cc"],
    deps = [
        ":generator",
        "//collectives/planner",
        "//collectives/registry",
        "//lib/cxx/calls",
        "//lib/cxx/include",
        "//lib/start/emulated",
        "//tests/lib/cxx:jobs",
        "//tests/lib/cxx:mixture",
    ],
)
