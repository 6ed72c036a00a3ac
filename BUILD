# What another workspace depends on: @tilecast//:tilecast and @tilecast//:rcce.

package(default_visibility = ["//visibility:public"])

exports_files(["README.md"])

alias(
    name = "tilecast",
    actual = "//lib:tilecast",
)

alias(
    name = "rcce",
    actual = "//lib/rcce",
)
