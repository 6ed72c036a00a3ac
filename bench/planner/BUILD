exports_files(
    ["grid.sh"],
    visibility = ["//tests/collectives/planner:__pkg__"],
)
