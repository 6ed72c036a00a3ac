load("//examples:files.bzl", "example_files")
load("//tools:rules.bzl", "program")

package(default_visibility = ["//:__subpackages__"])

example_files()

[program(
    name = "lib%s.so" % name,
    srcs = [name + ".cc"],
    linkshared = True,
    deps = ["//:algorithm"],
) for name in [
    "my_ring",
    "my_tree",
]]
