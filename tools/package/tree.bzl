"""Lays files out as they are installed."""

load(":archive.bzl", "ArchiveInfo")

_SCRIPT = """
set -eu
root=$1 version_header=$2 libraries=$3
shift 3
version=$(sed -n 's/.* version = "\\(.*\\)";/\\1/p' "$version_header")
while [ $# -gt 0 ]; do
  target=$root/$2/$(basename "$1" .in)
  mkdir -p "$root/$2"
  case $1 in
    *.in) sed "s|@VERSION@|$version|; s|@LIBRARIES@|$libraries|" "$1" >"$target" ;;
    *) cp -RL --no-preserve=mode "$1" "$target" ;;
  esac
  shift 2
done
"""

def _folder_of(file, folder):
    """Headers keep their place below `include`."""
    _, found, rest = (file.dirname + "/").rpartition("/include/")
    return folder + "/" + rest if found else folder

def _tree(ctx):
    root = ctx.actions.declare_directory(ctx.label.name)
    libraries = [
        flag
        for target in ctx.attr.files
        if ArchiveInfo in target
        for flag in target[ArchiveInfo].link_flags
    ]
    arguments = [root.path, ctx.file.version.path, " ".join(libraries)]
    for target, folder in ctx.attr.files.items():
        for file in target.files.to_list():
            arguments += [file.path, _folder_of(file, folder)]
    ctx.actions.run_shell(
        command = _SCRIPT,
        arguments = arguments,
        inputs = ctx.files.files + [ctx.file.version],
        outputs = [root],
        mnemonic = "InstallTree",
    )
    return [DefaultInfo(files = depset([root]))]

install_tree = rule(
    implementation = _tree,
    doc = "In a file that ends in .in, @VERSION@ and @LIBRARIES@ are filled in.",
    attrs = {
        "files": attr.label_keyed_string_dict(allow_files = True, doc = "Each with its folder."),
        "version": attr.label(allow_single_file = True, doc = "The header that defines it."),
    },
)
