# Completion of moraine for bash. In ~/.bashrc: eval "$(moraine completion bash)"
_moraine() {
  local commands=(
    @COMMANDS@
  )
  local words=() last=-1 joined='' i word program=${COMP_WORDS[0]/#\~\//$HOME/}
  COMPREPLY=()
  if ((COMP_CWORD == 1)) && [[ ${COMP_WORDS[1]} != -* ]]; then
    for word in "${commands[@]}"; do
      [[ $word == "${COMP_WORDS[1]}"* ]] && COMPREPLY+=("$word")
    done
    return 0
  fi
  # Bash cuts words at = and :, as in --url=http://localhost:8181.
  for ((i = 1; i <= COMP_CWORD; i++)); do
    word=${COMP_WORDS[i]}
    if ((last >= 0)) && [[ -n $joined || $word == [=:] ]]; then
      words[last]+=$word
    else
      words[++last]=$word
    fi
    [[ $word == [=:] ]] && joined=yes || joined=''
  done
  # Other people choose these names: they are quoted, and never expanded.
  while IFS= read -r word; do
    printf -v word %q "$word"
    COMPREPLY+=("$word")
  done < <("$program" __complete -- "${words[@]}" 2>/dev/null)
}
complete -o default -F _moraine moraine
