load("//tools:rules.bzl", "catch_test")

catch_test(
    name = "bench_test",
    srcs = ["bench_test.cc"],
    deps = [
        "//base/files",
        "//bench/loops",
        "//bench/results",
        "//bench/sweep",
    ],
)

sh_test(
    name = "commands_test",
    srcs = ["commands_test.sh"],
    data = [
        "//bench/peers:compare",
        "//bench/peers:tilecast",
        "//cli:tilecast",
        "//tests:cases",
    ],
)

sh_test(
    name = "calibrate_test",
    srcs = ["calibrate_test.sh"],
    data = [
        "//bench/calibrate:accuracy.sh",
        "//cli:tilecast",
        "//tests:cases",
    ],
)

sh_test(
    name = "report_test",
    srcs = ["report_test.sh"],
    data = [
        "page_probe.js",
        "//cli:tilecast",
        "//examples:hello",
        "//examples/cg",
        "//tests:cases",
    ],
)

sh_test(
    name = "program_test",
    srcs = ["program_test.sh"],
    data = [
        "//cli:tilecast",
        "//examples/cg",
        "//tests:cases",
    ],
)
