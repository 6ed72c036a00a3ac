load("//tools:rules.bzl", "catch_test")

catch_test(
    name = "schedules_test",
    srcs = [
        "floor.hpp",
        "rows.hpp",
        "shortcuts_test.cc",
        "soundness_test.cc",
        "table_test.cc",
        "verifier_test.cc",
    ],
    deps = [
        "//collectives:engine",
        "//collectives:schedule",
        "//collectives/algorithms",
        "//collectives/algorithms:algorithm",
        "//collectives/verifier",
    ],
)

catch_test(
    name = "reference_test",
    srcs = [
        "floor.hpp",
        "reference_test.cc",
        "rows.hpp",
    ],
    deps = [
        "//collectives:schedule",
        "//collectives/algorithms",
        "//collectives/algorithms:algorithm",
        "//lib/emulated",
    ],
)
