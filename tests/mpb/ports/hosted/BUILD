load("//tools:rules.bzl", "plain_test")

plain_test(
    name = "shm_conformance",
    srcs = ["shm_conformance.cc"],
    tags = ["threads"],
    deps = [
        "//mpb/conformance",
        "//tests/mpb/shm:threads",
    ],
)

plain_test(
    name = "emulator_conformance",
    srcs = ["emulator_conformance.cc"],
    deps = [
        "//emulator/hosts",
        "//mpb/conformance",
    ],
)

plain_test(
    name = "timings_test",
    srcs = ["timings_test.cc"],
    deps = [
        "//bench/calibrate:table",
        "//emulator/hosts",
        "//mpb/port",
        "//mpb/timings",
    ],
)
