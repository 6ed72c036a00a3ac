load("@rules_cc//cc:defs.bzl", "cc_binary")

sh_test(
    name = "install_test",
    srcs = ["install_test.sh"],
    args = [
        "$(rootpath @mpi//:mpicxx)",
        "$(rootpath @mpi//:mpirun)",
    ],
    data = glob(["project/*"]) + [
        "shared_object_cases.sh",
        "//tests:cases",
        "//tools/package:mpi_tree",
        "//tools/package:scripts",
        "//tools/package:tree",
        "@mpi//:mpicxx",
        "@mpi//:mpirun",
    ],
)

sh_test(
    name = "manual_test",
    srcs = ["manual_test.sh"],
    data = [
        "//tests:cases",
        "//tools/package:scripts",
        "//tools/package:tree",
    ],
)

# The cross compiler is the same whichever builds the rest.
sh_test(
    name = "kit_test",
    srcs = ["kit_test.sh"],
    data = [
        "//mpb/scc:sources",
        "//tests:cases",
        "//tests/lib/small:all_collectives.hpp",
        "//tests/lib/small:on_harts.cc",
        "//tools/package:scripts",
        "//tools/package:tree",
    ],
    tags = ["system_toolchain"],
)

sh_test(
    name = "plugin_test",
    srcs = ["plugin_test.sh"],
    data = glob([
        "plugins/*",
        "project/*",
    ]) + [
        "//tests:cases",
        "//tools/package:scripts",
        "//tools/package:tree",
    ],
)

# A .deb can depend only on the system's libraries.
sh_test(
    name = "package_test",
    srcs = ["package_test.sh"],
    data = [
        "//tests:cases",
        "//tools/package:scripts",
        "//tools/package:tree",
    ],
    tags = ["system_toolchain"],
)

cc_binary(
    name = "loader",
    srcs = ["project/loader.c"],
    linkopts = ["-ldl"],
)

[cc_binary(
    name = source.split(".")[0] + ".so",
    srcs = ["project/" + source],
    copts = ["-std=c++20"] if source.endswith(".cc") else [],
    linkshared = True,
    deps = [library],
) for source, library in {
    "app.cc": "//:tilecast",
    "cluster_app.cc": "//lib/cluster",
    "rcce_app.c": "//:rcce",
}.items()]

sh_test(
    name = "shared_object_test",
    srcs = ["shared_object_test.sh"],
    args = ["$(rootpath @mpi//:mpirun)"],
    data = [
        "shared_object_cases.sh",
        ":app.so",
        ":cluster_app.so",
        ":loader",
        ":rcce_app.so",
        "//cli:tilecast",
        "//tests:cases",
        "@mpi//:mpirun",
    ],
)
