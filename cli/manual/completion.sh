# bash completion for tilecast. It needs nothing of the bash-completion package.
#
# The build appends `_tilecast_table KEY`, which sets `words` and `kind`, or fails. A key is
# "commands", or a command and then "options", "operand", or an option that takes a value.

# Adds to `found` what may follow `head` in place of `word`.
_tilecast_offer() {
  local each
  if [[ $kind == *list* && $word == *,* ]]; then
    head+=${word%,*}, word=${word##*,}
  fi
  for each in "${words[@]}"; do
    [[ $each == "$word"* ]] || continue
    # Of KEY=VALUE, the key comes first.
    [[ $word == *=* || $each != *=* ]] || each=${each%%=*}=
    [[ " ${found[*]} " == *" $head$each "* ]] || found+=("$head$each")
  done
  [[ $kind == *files* || $kind == *folders* ]] || return 0
  compopt -o filenames 2>/dev/null
  while IFS= read -r each; do
    found+=("$head$each")
  done < <(if [[ $kind == *files* ]]; then compgen -f -- "$word"; else compgen -d -- "$word"; fi)
}

# Turns OP=SPEC into SPEC, for the collectives on the line, or else for all.
_tilecast_algorithms() {
  local each named=()
  for each in "${words[@]}"; do
    [[ " ${typed[*]} " != *" ${each%%=*} "* ]] || named+=("$each")
  done
  ((${#named[@]} == 0)) || words=("${named[@]}")
  words=("${words[@]#*=}")
}

# Sets `kind` and `words` for `word`, which follows the words in `typed`.
_tilecast_expect() {
  local command=${typed[1]} at
  for ((at = 2; at < ${#typed[@]}; ++at)); do
    if [[ ${typed[at]} == -* ]] && _tilecast_table "$command ${typed[at]}"; then
      ((++at < ${#typed[@]})) || return 0
    elif [[ ${typed[at]} == -- ]] ||
      { [[ ${typed[at]} != -* ]] && _tilecast_table "$command operand" && [[ $kind == *program* ]]; }; then
      kind=files words=() # The rest belongs to the program.
      return 0
    fi
  done
  if [[ $word == --*=* ]]; then
    head=${word%%=*}= word=${word#*=}
    _tilecast_table "$command ${head%=}"
  elif [[ $word == -* ]]; then
    _tilecast_table "$command options"
  else
    _tilecast_table "$command operand"
  fi
}

_tilecast() {
  local line=${COMP_LINE:0:COMP_POINT} typed word head='' kind='' words=() found=() replaced
  COMPREPLY=()
  # COMP_WORDS is cut at each = and :, so split the line again. The x marks the last word.
  # shellcheck disable=SC2162  # A backslash keeps a space in its word.
  read -a typed <<<"${line}x"
  word=${typed[-1]%x}
  word=${word#[\"\']}
  unset 'typed[-1]'
  if ((${#typed[@]} == 1)) && [[ $word == -* ]]; then
    words=(--help --version)
  elif ((${#typed[@]} == 1)) || [[ ${typed[1]} == help ]]; then
    _tilecast_table commands
  else
    _tilecast_expect || return 0
  fi
  [[ $kind != *algorithms* ]] || _tilecast_algorithms

  # bash replaces only what follows the last = or :.
  replaced=$head$word
  [[ $COMP_WORDBREAKS != *=* ]] || replaced=${replaced##*=}
  [[ $COMP_WORDBREAKS != *:* ]] || replaced=${replaced##*:}
  line=$head$word
  _tilecast_offer
  COMPREPLY=("${found[@]#"${line%"$replaced"}"}")
  [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null
  return 0
}

complete -F _tilecast tilecast
