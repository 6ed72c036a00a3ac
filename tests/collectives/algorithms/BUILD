load("//tools:rules.bzl", "catch_test")

catch_test(
    name = "schedules_test",
    srcs = [
        "floor.hpp",
        "registry_test.cc",
        "replay_cache_test.cc",
        "rows.hpp",
        "soundness_test.cc",
        "verifier_test.cc",
    ],
    deps = [
        "//collectives/algorithms",
        "//collectives/executor",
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
        "//lib:tilecast",
    ],
)
