load("//tools:rules.bzl", "c_program")

c_program(
    name = "by_bazel",
    testonly = True,
    srcs = ["subject.c"],
    copts = ["$(TILECAST_COUNT)"],
    toolchains = ["//:count"],
    deps = [
        "//:count",
        "//:rcce",
    ],
)

sh_test(
    name = "count_test",
    srcs = ["count_test.sh"],
    data = [
        "known.s",
        "subject.c",
        "subject.cc",
        ":by_bazel",
        "//tests:cases",
        "//tools/package:scripts",
        "//tools/package:tree",
    ],
)
