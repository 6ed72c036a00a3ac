exports_files(
    ["random.sh"],
    visibility = ["//tests/collectives/planner:__pkg__"],
)
