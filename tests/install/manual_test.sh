#!/usr/bin/env bash
# What an installation has in share/: the tutorial, examples, manual pages and bash's completion.
source tests/cases.sh
prefix=$TEST_TMPDIR/prefix
share=$prefix/share

bash tools/package/copy_tree.sh tools/package/tree "$prefix" || exit
export HOME=$TEST_TMPDIR PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig

# Each command as it stands, but unoptimised and on few cores.
# shellcheck disable=SC2016  # The backticks are Markdown's.
test_the_tutorial_works_without_the_checkout() {
  local command status count=0
  while IFS= read -r command; do
    status=0
    [[ $command != *--check* ]] || status=125
    expect_status "$status" bash -c "$command"
    count=$((count + 1))
  done < <(sed -En '/^```sh$/,/^```$/{ /^```/d; s/ 2\.\.[0-9]+/ 2..4/; s/^g\+\+/c++/; s/ -O2//; p }' \
    "$share/doc/tilecast/docs/tutorial.md")
  ((count >= 15)) || fail "only $count commands were found"
  expect_in cg.html solve
}

test_an_example_finds_its_headers_where_it_is_installed() {
  local flags
  read -ra flags < <(pkg-config --cflags tilecast)
  c++ -E "${flags[@]}" "$share"/tilecast/examples/{lu,stencil}/main.cc >/dev/null
  expect_equal "$(find "$share" -name BUILD -o -name '*.bzl')" ""
}

# shellcheck disable=SC2016
test_every_link_of_the_manual_leads_to_a_file() {
  local page link
  for page in "$share"/doc/tilecast/{README.md,docs/*.md}; do
    while read -r link; do
      [[ -e ${page%/*}/$link ]] || fail "${page##*/} links to $link"
    done < <(sed '/^```/,/^```/d' "$page" | grep -Po '(\]\(|src=")\K(?!http)[\w./-]+(?=[)#"])')
  done
}

test_each_command_has_a_page_with_all_of_its_help() {
  local command word commands
  mapfile -t commands < <(tilecast --help | sed -n 's/^  \([a-z]*\) .*/tilecast \1/p')
  ((${#commands[@]} >= 9)) || fail "only ${#commands[@]} commands were found"
  for command in "${commands[@]}" rccerun; do
    groff -man -Tutf8 -P-cbou -rLL=300n "$share/man/man1/${command/ /-}.1" >page
    while read -r word; do
      expect_in page "$word"
    done < <($command --help | sed 's/^Usage://' | tr -s ' ' '\n' | sort -u | grep .)
  done
  for command in "$prefix"/{bin,lib/tilecast/bin}/*; do
    expect_status 0 groff -man -Tutf8 -ww -z "$share/man/man1/${command##*/}".1*
    expect_equal "$(cat output)" ""
  done
}

# offers LINE: what bash's completion offers at its end.
offers() (
  # shellcheck source=/dev/null
  source "$share/bash-completion/completions/tilecast"
  set +e
  # shellcheck disable=SC2034  # The function reads them.
  COMP_LINE=$1 COMP_POINT=${#1} COMP_WORDBREAKS=$' \t\n"\'><=;|&(:'
  _tilecast
  echo "${COMPREPLY[*]}"
)

test_bash_completes_commands_options_and_values() {
  touch 'my chip.toml' app
  expect_equal "$(offers 'tilecast rep')" "report reproduce"
  expect_equal "$(offers 'tilecast run --one')" --one-process
  expect_equal "$(offers 'tilecast run --chip m')" "mesh my chip.toml"
  expect_equal "$(offers 'tilecast run --chip=wo')" wormhole
  expect_equal "$(offers 'tilecast bench put --chip scc,to')" scc,torus
  expect_equal "$(offers 'tilecast plan --set network.hop')" network.hop_cycles=
  expect_equal "$(offers 'tilecast calibrate --hold mpb,l2.w')" mpb,l2.ways
  expect_equal "$(offers 'tilecast bench --cold p')" "put pingpong program"
  expect_equal "$(offers 'tilecast plan --chip scc allr')" allreduce
  expect_equal "$(offers 'tilecast export-plans bro')" broadcast
  expect_equal "$(offers 'tilecast verify allr')" allreduce
  expect_equal "$(offers 'tilecast verify ap')" app
  expect_equal "$(offers 'tilecast run --algo bro')" broadcast=
  expect_equal "$(offers 'tilecast run --algo broadcast=o')" oc
  expect_equal "$(offers 'tilecast bench barrier --algo dis')" dissemination
  expect_equal "$(offers 'tilecast bench --format ')" "table json csv"
  expect_equal "$(offers 'tilecast bench --type int32,f')" int32,float64
  expect_equal "$(offers 'tilecast run --progress ')" "core engine"
  expect_equal "$(offers 'tilecast run -n ')" ""
  expect_equal "$(offers 'tilecast run -n 4 a')" app
  # What follows the program is the program's.
  expect_equal "$(offers 'tilecast run -n 4 ./app --ch')" ""
}

run_cases
