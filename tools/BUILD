# .bazelrc sets this for tests.
config_setting(
    name = "warnings_are_errors",
    define_values = {"warnings": "errors"},
    visibility = ["//:__subpackages__"],
)

sh_library(
    name = "versions",
    srcs = ["dev/versions.sh"],
    visibility = ["//tests/tools:__pkg__"],
)
