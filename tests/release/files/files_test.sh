#!/usr/bin/env bash
# Files that release 0.1.0 wrote still open, and their values come through.
source tests/release/setup.sh
files=$PWD/tests/release/files/0.1.0
chips=(scc wormhole epiphany mesh torus changed)

# entries FILE: each of a chip file's keys as [TABLE]KEY=VALUE, without comments and spaces.
entries() {
  sed 's/#.*//; s/[[:space:]]//g' "$1" | awk '/^\[/ { table = $0 } /=/ { print table $0 }' | sort
}

test_every_key_of_a_chip_file_comes_through() {
  local chip
  for chip in "${chips[@]}"; do
    tilecast chips "$files/$chip.toml" >understood
    entries "$files/$chip.toml" >written
    expect_in written grid=
    expect_equal "$(entries understood | comm -23 written -)" ""
  done
}

test_jobs_run_on_the_chip_files() {
  local chip
  for chip in "${chips[@]}"; do
    expect_status 0 tilecast run --chip "$files/$chip.toml" -n 5 --one-process --stats stats job collectives
    expect_json stats "j['chip'] == '$chip'"
  done
  # 3 x 2 tiles of two cores.
  bench barrier --chip "$files/changed.toml"
  expect_json results 'rows[0]["cores"] == 12'
}

# expect_figures JSON EXPRESSION: page.html has each word of the expression's value.
expect_figures() {
  local figures figure
  figures=$(evaluate "$1" "' '.join(map(str, $2))")
  for figure in ${figures:?}; do expect_word page.html "$figure"; done
}

times='["%.3f" % r[k] for r in rows for k in ("time_us", "stddev_us", "bound_us") if k in r]
  + [r[k] for r in rows for k in ("op", "algorithm", "cycles", "chosen", "chip", "program") if k in r]'

test_a_report_shows_every_row() {
  local name
  for name in sweep options native; do
    tilecast report "$files/$name.json" -o page.html
    expect_figures "$files/$name.json" "$times"
  done
}

test_a_report_merges_shards() {
  tilecast report "$files"/shard[12].json -o page.html
  expect_figures "$files/sweep.json" "$times"
}

test_a_report_shows_statistics() {
  local name
  for name in stats_scc stats_engine; do
    tilecast report "$files/$name.json" -o page.html --svg "$name"
    expect_figures "$files/$name.json" '[j["chip"], j["cycles"]] + [l["bytes"] for l in j["links"] + j["controllers"]]'
    grep -q '<svg' "$name"/*.svg
  done
  tilecast report "$files/stats_native.json" -o page.html
  expect_word page.html 51 # Milliseconds.
}

test_a_sweep_keeps_every_field_of_the_saved_rows() {
  local name
  for name in sweep options; do
    cat "$files/$name.json" >saved.json
    bench scan --chip torus --cores 3 --sizes 8 --output saved.json
    expect_json saved.json "len(json.load(open('$files/$name.json'))['results']) == len(rows) - 1
      and all(any(o.items() <= r.items() for r in rows) for o in json.load(open('$files/$name.json'))['results'])"
  done
}

sweep=(broadcast allreduce --chip scc --cores "2,7" --sizes "32,4K" --algo auto --algo binomial --cold)

# Another build measures a saved point again, and replaces its row.
test_a_sweep_resumes_from_a_shard() {
  cat "$files/shard1.json" >saved.json
  bench "${sweep[@]}" --output saved.json
  local points='sorted((r["op"], r["algorithm"], r["cores"], r["bytes"], r["cold"]) for r in rows)'
  expect_equal "$(evaluate saved.json "$points")" "$(evaluate "$files/sweep.json" "$points")"
}

# tilecast reads neither format, but scripts do. With this build's digest, the saved rows are
# printed and not measured again.
test_the_saved_rows_give_the_same_csv_and_table() {
  bench "${sweep[@]}"
  local old new
  old=$(evaluate "$files/sweep.json" 'rows[0]["setup"]')
  new=$(evaluate results 'rows[0]["setup"]')
  sed "s/$old/$new/" "$files/sweep.json" >saved.json
  tilecast bench "${sweep[@]}" --output saved.json --format csv | sed "s/$new/$old/" >new.csv
  python3 - "$files/sweep.csv" new.csv <<'END'
import csv, sys
old, new = (list(csv.DictReader(open(name))) for name in sys.argv[1:])
assert len(old) == len(new) == 16 and all(o.items() <= n.items() for o, n in zip(old, new)), new
END
  tilecast bench "${sweep[@]}" --output saved.json >table
  local word
  for word in $(<"$files/sweep.txt"); do expect_word table "$word"; done
}

run_cases
