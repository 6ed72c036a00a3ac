"""The porting kit: the freestanding sources at their usual paths, and plain lists of them."""

load("//tools/toolchains:cross.bzl", "chip_transition")

_SourcesInfo = provider("A library's files, with those of all that it depends on.", fields = ["files"])

def _sources(_target, ctx):
    own = [getattr(ctx.rule.files, name, []) for name in ["srcs", "hdrs"]]
    below = [each[_SourcesInfo].files for each in getattr(ctx.rule.attr, "deps", [])]
    return [_SourcesInfo(files = depset(own[0] + own[1], transitive = below))]

_sources_aspect = aspect(implementation = _sources, attr_aspects = ["deps"])

def _files_of(targets):
    return depset(transitive = [each[_SourcesInfo].files for each in targets]).to_list()

def _place_of(file):
    """The public headers all go below one `include`."""
    _, found, rest = file.short_path.rpartition("/include/")
    return "include/" + rest if found else file.short_path

def _kit(ctx):
    core = _files_of(ctx.attr.core)
    shmem = [file for file in _files_of(ctx.attr.shmem) if file not in core]
    large = tuple(ctx.attr.not_small)
    lists = {
        "full.txt": core,
        "shmem.txt": shmem,
        "small.txt": [file for file in core if not file.short_path.startswith(large)],
    }
    places = {file: _place_of(file) for file in core + shmem}
    places.update({file: file.basename for file in ctx.files.recipes})
    for name, files in lists.items():
        listing = ctx.actions.declare_file(ctx.label.name + "_" + name)
        ctx.actions.write(listing, "".join(sorted([places[each] + "\n" for each in files if each.extension == "cc"])))
        places[listing] = name

    root = ctx.actions.declare_directory(ctx.label.name)
    ctx.actions.run_shell(
        command = 'set -e; while [ $# -gt 0 ]; do install -D -m 644 "$1" "$2"; shift 2; done',
        arguments = [word for file, place in places.items() for word in [file.path, root.path + "/" + place]],
        inputs = places.keys(),
        outputs = [root],
        mnemonic = "Kit",
    )
    return [DefaultInfo(files = depset([root]))]

kit = rule(
    implementation = _kit,
    doc = "The libraries are read as a build for `platform` sees them. None is compiled.",
    attrs = {
        "core": attr.label_list(aspects = [_sources_aspect], cfg = chip_transition),
        "not_small": attr.string_list(doc = "The folders and files that the small configuration never needs."),
        "platform": attr.label(mandatory = True),
        "recipes": attr.label_list(allow_files = True, doc = "Files for the top of the kit."),
        "shmem": attr.label_list(aspects = [_sources_aspect], cfg = chip_transition),
    },
)
