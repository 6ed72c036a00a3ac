#!/usr/bin/env bash
# `tilecast calibrate`, on chips whose timings the emulator takes. No fit starts from its answer.
source tests/cases.sh
PATH=$PWD/cli:$PATH
accuracy=$PWD/bench/calibrate/accuracy.sh

# A chip that is no preset, and whose cores copy. It is small, so that a fit is quick.
cat >"$TEST_TMPDIR/small.toml" <<'END'
grid = "3x2"
mpb = "4K"
core = { overhead_cycles = 57, mpb_read_cycles = 31, mpb_write_cycles = 12 }
network = { hop_cycles = 7 }
memory = { read_core_cycles = 9, write_core_cycles = 5 }
END
small=$TEST_TMPDIR/small.toml
timings=$TEST_TMPDIR/small.txt
tilecast calibrate --measure --chip "$small" --buffer 2K -o "$timings" || exit

# value FILE TABLE KEY
value() { sed -n "/^\[$2\]/,/^$/s/^$3 = //p" "$1"; }

# listed LABEL: the keys that the summary in `output` gives under this label.
listed() { sed -n "/^  $1/,/^  [A-Z]\|^$/{/^  $1\|^   /p}" output | xargs; }

test_the_costs_of_a_chip_are_recovered() {
  expect_status 0 tilecast calibrate "$timings" -o fitted.toml
  expect_equal "$(value fitted.toml core overhead_cycles)" 57
  [[ $(listed Determined) == *core.overhead_cycles=57* ]] || fail "$(cat output)"
  [[ $(listed "Not fitted") == *core.clock_mhz* ]] || fail "$(cat output)"
  # A hop takes 7 ns, on whatever clock.
  awk "BEGIN { ns = 1000 * $(value fitted.toml network hop_cycles) / $(value fitted.toml network clock_mhz)
               exit !(ns > 6.8 && ns < 7.2) }"
  expect_in fitted.toml 'grid = "3x2"'
  grep -Eq '^  Held out +[1-9][0-9] +0\.[0-9]%' output || fail "$(cat output)"
}

test_a_calibrated_chip_predicts_collectives_with_and_without_dma() {
  tilecast chips scc --set grid=3x2 --set memory.controllers=0,0 --set l2.size=0 >scc.toml
  tilecast chips epiphany --set grid=4x3 --set memory.size=0 >epiphany.toml
  TILECAST=tilecast MEASURE="--buffer 128K" CORES=3,12 SIZES=8,3000,64K \
    bash "$accuracy" scc.toml:1 epiphany.toml:2 >table
  # Of 12 points each, all are within 10%.
  expect_equal "$(awk 'NR > 1 { print $4, $6 }' table | xargs)" "12 12 12 12"
}

test_held_out_timings_do_not_change_the_fit() {
  sed -E 's/^(timings: exchange [0-9]+ bytes [0-9]+)/\10/; s/^(timings: end).*/\1/' "$timings" >slow.txt
  mkdir other
  tilecast calibrate "$timings" -o fitted.toml >/dev/null
  expect_status 0 tilecast calibrate slow.txt -o other/fitted.toml
  cmp fitted.toml other/fitted.toml
  grep -Eq '^  Held out .* -(89|90)\.[0-9]%  exchange' output || fail "$(cat output)"
}

test_given_keys_are_held() {
  expect_status 0 tilecast calibrate "$timings" -o fitted.toml --chip torus \
    --set core.clock_mhz=2000 --set Network.Hop-Cycles=3 --hold network.clock_mhz,core.mpb_read_cycles
  expect_equal "$(value fitted.toml network hop_cycles)" 3
  expect_equal "$(value fitted.toml network clock_mhz)" 1000
  expect_equal "$(value fitted.toml core mpb_read_cycles)" 0
  expect_equal "$(value fitted.toml offload float_factor)" 40
  expect_in fitted.toml 'topology = "mesh"'
  expect_equal "$(listed Held | cut -d' ' -f2-5)" \
    "core.clock_mhz core.mpb_read_cycles network.clock_mhz network.hop_cycles"
}

test_a_cache_beyond_the_buffer_is_named() {
  tilecast calibrate --measure --chip scc -n 4 --buffer 2K -o scc.txt
  expect_status 0 tilecast calibrate scc.txt -o fitted.toml
  expect_in output "No timing used more than 2048 bytes"
  expect_in output "A cache holds all of the benchmark's buffer"
}

test_noise_is_left_out_of_the_timings() {
  tilecast calibrate --measure --chip "$small" --buffer 2K --noise 500us:100us >noisy.txt
  paste "$timings" noisy.txt | awk '$4 == "bytes" { ++rows; ratio = $(NF / 2 + 5) / $5 }
    ratio > 1.05 { exit 1 } END { if (rows < 50) exit 1 }'
}

test_a_console_log_reads_like_the_table() {
  mkdir other
  tilecast calibrate "$timings" -o fitted.toml >/dev/null
  {
    printf '\xef\xbb\xbf'
    head -n 20 "$timings"
    printf 'reset\n\0\xff\xfeU-Boot\n'
    sed 's/^/[12:00:01.5] /; 30s/^/eth0: link up\n/; s/ ps / ps\t/; s/ bytes/\xc2\xa0bytes/; s/$/\r/' "$timings"
    printf '\n> '
  } >console.log
  tilecast calibrate console.log -o other/fitted.toml >/dev/null
  cmp fitted.toml other/fitted.toml
  grep --color=always timings: "$timings" >coloured.log
  tilecast calibrate coloured.log -o other/fitted.toml >/dev/null
  cmp fitted.toml other/fitted.toml
}

# refused MESSAGE SED-SCRIPT
refused() {
  sed -E "$2" "$timings" >wrong.txt
  expect_status 2 tilecast calibrate wrong.txt -o fitted.toml
  expect_in output "$1"
  [[ ! -e fitted.toml ]]
}

test_a_wrong_table_is_refused() {
  local edited='s/^(timings: end).*/\1/'
  refused "wrong.txt:40: the table is cut short" 40q
  refused "no line has 'timings: format'" 1d
  refused "has format 2, and this release reads format 1" 's/format 1/format 2/'
  refused "the checksum is wrong" 30d
  refused "the checksum is wrong" '30s/0 ps/ ps/'
  refused "a second table starts here" "\$r $timings"
  refused "from 0 to 5, not '6'" "30s/\$/ 6/; $edited"
  refused "names each core once" "30s/cores.*/cores 1 1/; $edited"
  refused "cannot have run this" "s/put 32 bytes/put 65536 bytes/; $edited"
  refused "has no line 'mpb'" "/: mpb/d; $edited"
  refused "has tiles for 5 cores" "s/ 2,1\$//; $edited"
}

test_a_wrong_call_is_refused() {
  expect_status 2 tilecast calibrate "$timings"
  expect_in output "-o mine.toml"
  expect_status 2 tilecast calibrate "$timings" -o "$timings"
  expect_in output "would replace the timings"
  expect_status 2 tilecast calibrate "$timings" -o x.toml --hold network.hop_cycle
  expect_in output "network.hop_cycles"
  expect_status 2 tilecast calibrate "$timings" -o x.toml --set mpb=1K
  expect_in output "another line or mpb"
  expect_status 2 tilecast calibrate "$timings" -o x.toml --chip scc --hold grid
  expect_in output "grid comes from the port"
  cp "$small" own.toml
  expect_status 2 tilecast calibrate --measure --chip own.toml -o ./own.toml
  cmp "$small" own.toml
  expect_status 2 tilecast calibrate --measure
  expect_in output "needs a chip"
}

run_cases
