load("//tools:rules.bzl", "hosted_library", "program")

package(default_visibility = ["//tests/bench:__pkg__"])

program(
    name = "compare",
    srcs = ["compare.cc"],
    deps = [
        "//bench/results",
        "//bench/results:averages",
        "//third_party:fmt",
    ],
)

hosted_library(
    name = "contestant",
    hdrs = ["contestant.hpp"],
    deps = [
        "//bench/loops",
        "//bench/results:averages",
    ],
)

program(
    name = "floor",
    srcs = ["floor.cc"],
    # The floor is tuned for the machine that builds it.
    copts = [
        "-O3",
        "-march=native",
    ],
    deps = [":contestant"],
)

program(
    name = "tilecast",
    srcs = ["tilecast.cc"],
    deps = [
        ":contestant",
        "//bench/measure:team_library",
    ],
)

program(
    name = "our_mpi",
    srcs = ["mpi.cc"],
    deps = [
        ":contestant",
        "//lib/mpi",
    ],
)

# run.sh builds this itself for each peer. Here it meets the project's warnings.
program(
    name = "mpi",
    srcs = ["mpi.cc"],
    deps = [
        ":contestant",
        "@mpi",
    ],
)

program(
    name = "shmem",
    srcs = ["shmem.cc"],
    deps = [
        "//bench/results:averages",
        "//lib/shmem",
    ],
)
