"""What is installed of the examples."""

# buildifier: disable=unnamed-macro
def example_files():
    """Each BUILD file under examples/ calls this. A folder that has none is installed anyway."""
    native.filegroup(
        name = "files",
        srcs = native.glob(
            ["**"],
            exclude = ["BUILD", "*.bzl", "**/build/**"],
        ) + [
            "//%s/%s:files" % (native.package_name(), folder)
            for folder in native.subpackages(include = ["**"], allow_empty = True)
        ],
        visibility = ["//:__subpackages__"],
    )
