exports_files(["tutorial.md"])

filegroup(
    name = "files",
    srcs = glob(
        ["**"],
        exclude = ["BUILD"],
    ),
    visibility = ["//tools/package:__pkg__"],
)
