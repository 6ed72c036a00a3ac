exports_files([
    "collectives.cc",
    "tickets.cc",
])
