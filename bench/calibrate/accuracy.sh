#!/usr/bin/env bash
# accuracy.sh CHIP[:SEED]...: calibrates each chip from its own timings and nothing else, and then
# compares `tilecast bench` on the two. A seed first changes the chip's costs at random.
#
# TILECAST names the command, SIZES and CORES the points, MEASURE and FIT more options for the two
# calls of `calibrate`, and KEEP a folder for the files.
set -euo pipefail

tilecast=${TILECAST:-bazel-bin/cli/tilecast}
read -ra measure <<<"${MEASURE-}"
read -ra fit <<<"${FIT-}"
folder=${KEEP:-$(mktemp -d)}
[[ ${KEEP-} ]] || trap 'rm -rf "$folder"' EXIT

# Each cost and rate changes by a factor from 1/2 to 2, and each clock from 0.7 to 1.4. Each width,
# and the size of a packet or a cache, is halved, kept or doubled.
perturb() {
  awk -v state="$1" '
    function random() { state = (state * 16807 + 12345) % 2147483647; return state / 2147483647 }
    function octave() { return 2 ^ (int(3 * random()) - 1) }
    function bytes(text) { gsub(/"/, "", text); return text * (text ~ /K/ ? 1024 : 1) }
    BEGIN { for (i = 0; i < 5; ++i) random() }
    $2 != "=" { if (/^\[/) table = $1; print; next }
    table ~ /compute|flit|offload|link/ { print; next }
    $1 == "clock_mhz" { $3 = int($3 * 2 ^ (random() - 0.5)) }
    $1 ~ /^(link|mpb)_bytes/ || (table == "[memory]" && $1 ~ /^bytes/) { $3 *= octave(); print; next }
    $1 == "packet" { $3 = bytes($3) * octave() }
    table ~ /l[12]/ && $1 == "size" { $3 = bytes($3) * (cache = octave()) }
    $1 == "reserved" { $3 = bytes($3) * cache }
    $1 ~ /cycles?$/ {
      $3 *= 4 ^ (random() - 0.5)
      if ($1 !~ /^(entry|hop|exit|integer|float)|bytes/) $3 = int($3 + 0.5)
    }
    { print }'
}

# times_on FILE: each point, and its time.
times_on() {
  "$tilecast" bench broadcast allreduce --chip "$1" --cores "${CORES:-2,7,16,$cores}" \
    --sizes "${SIZES:-8,200,2K,16K,64K}" --format csv | tail -n +2 | cut -d, -f1,3-5
}

printf '%-14s%8s%10s%8s%8s%12s  %s\n' chip 'fit, s' 'held out' points mean 'within 10%' worst
for chip; do
  at=$folder/${chip//[:\/]/-}
  # A real chip does not grow with the job.
  "$tilecast" chips "${chip%:*}" --set name=source | sed 's/^grid = "auto"/grid = "8x8"/' >"$at.source.toml"
  if [[ $chip == *:* ]]; then
    perturbed=$(perturb "${chip##*:}" <"$at.source.toml")
    echo "$perturbed" >"$at.source.toml"
  fi
  "$tilecast" calibrate --measure --chip "$at.source.toml" "${measure[@]}" -o "$at.timings"
  start=$(date +%s%N)
  "$tilecast" calibrate "$at.timings" "${fit[@]}" --rows -o "$at.toml" >"$at.summary"
  milliseconds=$((($(date +%s%N) - start) / 1000000))
  cores=$(sed -n 's/^timings: cores //p' "$at.timings")
  times_on "$at.source.toml" >"$at.source.csv"
  times_on "$at.toml" | paste -d, "$at.source.csv" - | tee "$at.csv" |
    awk -F, -v chip="$chip" -v ms="$milliseconds" -v held="$(awk '/^  Held out/ { print $4 }' "$at.summary")" '
      { error = 100 * ($8 / $4 - 1); size = error < 0 ? -error : error; sum += size; good += size <= 10 }
      size >= most { most = size; worst = sprintf("%+.1f%% (%s, %d cores, %d bytes)", error, $1, $2, $3) }
      END { printf "%-14s%8.1f%10s%8d%7.1f%%%12d  %s\n", chip, ms / 1000, held, NR, sum / NR, good, worst }'
done
