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
        "//collectives/patterns",
        "//collectives/registry",
        "//collectives/schedule",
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
        "//collectives/patterns",
        "//collectives/registry",
        "//collectives/schedule",
        "//lib/cxx/include",
    ],
)
