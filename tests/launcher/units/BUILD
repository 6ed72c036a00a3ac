load("//tools:rules.bzl", "catch_test")

catch_test(
    name = "run_test",
    srcs = [
        "host_test.cc",
        "run_test.cc",
    ],
    deps = [
        "//base/fiber",
        "//base/files",
        "//base/host",
        "//base/mapping",
        "//launcher/native",
        "//launcher/processes",
        "//third_party:hwloc",
    ],
)
