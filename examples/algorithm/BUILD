load("//tools:rules.bzl", "program")

package(default_visibility = ["//:__subpackages__"])

filegroup(
    name = "files",
    srcs = glob(
        ["*"],
        exclude = ["BUILD"],
    ),
)

[program(
    name = "lib%s.so" % name,
    srcs = [name + ".cc"],
    linkshared = True,
    deps = ["//:algorithm"],
) for name in [
    "my_ring",
    "my_tree",
]]
