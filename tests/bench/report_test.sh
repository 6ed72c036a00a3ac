#!/usr/bin/env bash
# `tilecast report`, and its page in headless Chromium.
source tests/cases.sh
PATH=$PWD/cli:$PATH
hello=$PWD/examples/hello
cg=$PWD/examples/cg/cg
probe=$PWD/tests/bench/page_probe.js

# results ALGORITHM CORES TIME...: a file with a row for each three words.
results() {
  local rows
  printf -v rows '{"op":"barrier","chip":"c","bytes":0,"algorithm":"%s","cores":%s,"time_us":%s},' "$@"
  echo "{\"format\":1,\"results\":[${rows%,}]}"
}

test_the_page_works_in_a_browser() {
  tilecast bench broadcast --chip scc --cores 2,6 --sizes 32,1K --algo oc --algo binomial \
    --output sweep.json >/dev/null
  tilecast run -n 6 --chip scc --stats run.json "$hello" >/dev/null 2>&1
  tilecast run -n 2 --stats native.json "$hello" >/dev/null
  results "<img src=x>&'</script>" 1 0 "<img src=x>&'</script>" 2 1 '\u0001' 2 3 |
    sed 's/barrier/z<img src=x>/g' >awkward.json
  local long="WWW-a-name-of-great-length:with=many,parameters=that,no=chart,may=cut,from=its,end=MMMM"
  results "$long" 2 1 "$long" 1000000 2 "$long$long" 2 3 | sed "s/barrier/z$long/g" >long.json
  tilecast bench program --chip mesh,torus --cores 2,4 --sweep network.hop_cycles=1,9 --figure Gflop/s \
    --output program.json -- "$cg" 400 2 >/dev/null
  tilecast report sweep.json run.json native.json awkward.json long.json program.json -o page.html
  { cat page.html && echo "<script>" && cat "$probe" && echo "</script>"; } >probed.html

  # Chromium's socket must have a short path.
  HOME=$PWD TMPDIR=/tmp chromium --headless --no-sandbox --disable-gpu --no-first-run \
    --disable-background-networking --disable-component-update --user-data-dir=profile \
    --dump-dom "file://$PWD/probed.html" 2>log | grep '<body' >verdict ||
    fail "$(cat log)"
  expect_in verdict "<body>all well"
}

test_the_map_names_the_fastest_and_never_auto() {
  results early 2 1 late 2 2 auto 2 0.5 early 4 4 late 4 3 early 8 5 late 8 5 >results.json
  tilecast report results.json --svg charts
  grep -o "data-series='[^']*'" charts/barrier-on-c-winners.svg | head -3 | cut -d"'" -f2 | xargs >cells
  expect_in cells "early late a tie"
}

# program COMMAND CORES TIME...: a file with a row for each two words after the first.
program() {
  local rows
  printf -v rows '{"op":"program","program":"APP","chip":"chips/c.toml","bytes":2048,"algorithm":"auto","cores":%s,"time_us":%s},' "${@:2}"
  echo "{\"format\":1,\"results\":[${rows%,}]}" | sed "s|APP|$1|g"
}

# values FILE... OPTION...: those of the chosen chart's marks, the ideal's first.
values() {
  tilecast report "$@" -o chart.svg
  sed -n 's/.*<circle[^>]*><title>[^:]*: \([^<]*\).*/\1/p' chart.svg | xargs
}

test_speed_up_and_efficiency_are_against_the_fewest_cores() {
  program 'bin/app {size}' 2 120 4 80 8 60 >strong.json
  expect_equal "$(values strong.json --chart app-size-on-c-speed-up-size-2048)" "2 4 8 2 3 4"
  expect_equal "$(values strong.json --chart '*efficiency*')" "100% 100% 100% 100% 75% 50%"
  expect_equal "$(values strong.json --chart '*-cores*')" "120 µs 60 µs 30 µs 120 µs 80 µs 60 µs"
  if grep -E 'KiB|toml' chart.svg; then fail "a size is no number of bytes, and a chip has a name"; fi

  program 'app {cores*9}' 2 60 4 80 8 120 >weak.json
  expect_equal "$(values weak.json --chart '*efficiency')" "100% 100% 100% 100% 75% 50%"
  expect_equal "$(values weak.json --chart '*speed-up')" "2 4 8 2 3 4"
  expect_equal "$(values weak.json --chart '*speed-up' --scaling strong)" "2 4 8 2 1.5 1"
}

test_the_files_of_runs_make_curves() {
  local cores
  for cores in 1 2 4; do
    tilecast run -n $cores --chip mesh --stats "s$cores.json" --profile "p$cores.json" "$cg" 400 2 &>log
    sed -i "s/\"time_us\": [0-9.]*/\"time_us\": $((8 + 16 / cores))/" "s$cores.json"
    cp "s$cores.json" "other-0$cores.json"
  done
  expect_equal "$(values s?.json --chart '*speed-up')" "1 2 4 1 1.5 2"
  mv s4.json last.json
  expect_equal "$(values s?.json last.json --chart 'runs-*speed-up')" "1 2 4 1 1.5 2"
  expect_equal "$(tilecast report s?.json other* --list --chart '*speed-up' | xargs)" \
    "other-n-on-mesh-speed-up sn-on-mesh-speed-up"
  tilecast report p?.json --chart '*calls' -o chart.svg
  expect_in chart.svg "allreduce at cg.cc:"
  tilecast report p2.json --chart p2-on-mesh-regions -o chart.svg
  expect_in chart.svg "dot product"
}

test_two_swept_keys_give_curves_and_a_map_and_one_can_be_exported() {
  tilecast bench barrier --chip mesh --cores 4 --sweep network.hop_cycles=1,2,3 --sweep line=32,64 \
    --output sweep.json >/dev/null
  tilecast report sweep.json --chart '*curves*' -o curves.svg
  expect_equal "$(grep -oE "<g data-series='line=(32|64)'><polyline" curves.svg | wc -l)" 2
  tilecast report sweep.json --chart '*map*' --svg charts
  expect_equal "$(cd charts && echo *)" barrier-on-mesh-map-network-hop-cycles-by-line-auto-4-cores.svg
  expect_equal "$(grep -o '<title>' charts/* | wc -l)" 6

  expect_status 2 tilecast report sweep.json -o chart.svg
  expect_in output "with --chart: barrier-on-mesh-"
  expect_status 2 tilecast report sweep.json --chart nonsense -o chart.svg
  expect_in output "no chart 'nonsense'"
  [[ ! -e chart.svg ]] || fail "a file was written"
}

# sweep ROWS ALGORITHM CORES BYTES: the last three are expressions in awk, of the row's number i.
sweep() {
  awk 'BEGIN {
    printf "{\"format\":1,\"results\":["
    for (i = 0; i < '"$1"'; ++i)
      printf "%s{\"op\":\"scan\",\"chip\":\"c\",\"algorithm\":\"a%d\",\"cores\":%d,\"bytes\":%d,\"time_us\":%d}\n",
        i ? "," : "", '"$2, $3, $4"', i + 1
    print "]}"
  }'
}

test_the_largest_sweep_keeps_every_row_and_says_which_charts_it_lacks() {
  sweep 100000 'i % 2' '1 + int(i / 2) % 100' 'int(i / 200)' >sweep.json
  expect_status 0 tilecast report sweep.json -o page.html
  expect_in output "scan on c: only 1000 of the 50000 'ranking' charts are drawn"
  grep -q "only 1000 of the 50000" page.html
  expect_equal "$(grep -c "data-file='scan-on-c-ranking" page.html)" 1000
  expect_equal "$(grep -cE '^scan +a[01] ' page.html)" 100000
}

# Each size has core counts of its own, so a chart with all stops would grow with the whole file.
test_a_chart_has_only_the_stops_of_its_own_rows() {
  sweep 6 0 '11 + i' 'int(i / 2)' >sweep.json
  tilecast report sweep.json --svg charts
  expect_equal "$(grep -oE '>1[0-9]<' charts/scan-on-c-cores-1-b.svg | tr -d '<>' | sort | xargs)" "13 14"
}

test_newer_formats_are_refused() {
  echo '{"format":2,"time_us":1}' >run.json
  expect_status 2 tilecast report run.json -o page.html
  expect_in output "'run.json' as statistics: it has format 2, and this release reads format 1"
  echo '{"format":2,"results":[]}' >sweep.json
  expect_status 2 tilecast report sweep.json -o page.html
  expect_in output "'sweep.json' as results: it has format 2"
}

test_wrong_files_are_refused_and_nothing_is_lost() {
  results auto 2 1 >results.json
  echo earlier >page.html
  echo '{"format":1,"time_us":1,"cycles":1,"chip":"c","columns":9999,"rows":9999}' >huge.json
  head -c 40 results.json >cut.json
  local file
  tilecast run -n 2 --chip scc --trace trace.json "$hello" >/dev/null 2>&1
  expect_status 2 tilecast report trace.json -o page.html
  expect_in output "it is a trace"
  sed "s/\"op\"/\"settings\":{$(printf '"k%d":"",' {1..100})\"k\":\"\"},&/" results.json >keys.json
  expect_status 2 tilecast report keys.json -o page.html
  expect_in output "101 different keys"
  for file in missing.json cut.json huge.json .; do
    expect_status 2 tilecast report results.json "$file" -o page.html
    expect_in output "'$file'"
  done
  expect_status 2 tilecast report results.json -o ./results.json
  expect_in page.html earlier
  expect_in results.json barrier
}

run_cases
