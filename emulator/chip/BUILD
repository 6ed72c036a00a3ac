load("//tools:rules.bzl", "hosted_library")

# One initialiser of a Preset for each file.
genrule(
    name = "presets",
    srcs = glob(["presets/*.toml"]),
    outs = ["presets.inc"],
    cmd = """for file in $(SRCS); do
        printf 'Preset{"%s", R"toml(%s\\n)toml"},\\n' "$$(basename $$file .toml)" "$$(cat $$file)"
    done > $@""",
)

hosted_library(
    name = "chip",
    srcs = [
        "detour_tables.cc",
        "durations.cc",
        "floorplan.cc",
        "keys.cc",
        "load.cc",
        "toml_entries.cc",
        "values.cc",
        "values.hpp",
    ],
    hdrs = [
        "description.hpp",
        "detour_tables.hpp",
        "durations.hpp",
        "floorplan.hpp",
        "keys.hpp",
        "presets.hpp",
    ],
    # A chip is read once for each job, and optimising toml++ takes long.
    copts = ["-Og"],
    textual_hdrs = ["presets.inc"],
    deps = [
        "//base/text",
        "//mpb/port",
        "//mpb/topology",
        "//third_party:tomlplusplus",
    ],
)
