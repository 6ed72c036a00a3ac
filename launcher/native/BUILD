load("//tools:rules.bzl", "hosted_library")

# The bytes of the library that --shared-heap preloads, as an initialiser.
genrule(
    name = "malloc",
    srcs = ["//lib/start/preload:malloc.so"],
    outs = ["malloc.inc"],
    cmd = "od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' > $@",
)

hosted_library(
    name = "native",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.hpp"]),
    textual_hdrs = ["malloc.inc"],
    deps = [
        "//base/files",
        "//base/host",
        "//base/text",
        "//launcher/processes",
        "//lib/start/preload",
        "//mpb/shm",
        "//third_party:hwloc",
        "//third_party:json",
    ],
)
