load("//tools:rules.bzl", "program")

package(default_visibility = ["//:__subpackages__"])

filegroup(
    name = "files",
    srcs = glob(
        ["*"],
        exclude = ["BUILD"],
    ),
)

program(
    name = "libmy_tree.so",
    srcs = ["my_tree.cc"],
    linkshared = True,
    deps = ["//:algorithm"],
)
