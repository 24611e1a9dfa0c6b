#compdef moraine
# Completion of moraine for zsh. In ~/.zshrc, after compinit: eval "$(moraine completion zsh)"
_moraine() {
  local -a names subcommands
  subcommands=(
    @COMMANDS@
  )
  if ((CURRENT == 2)) && [[ $PREFIX != -* ]]; then
    _describe command subcommands
    return
  fi
  names=(${(f)"$(${~words[1]} __complete -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  compset -P 1 '--*='
  compadd -a names || _files
}
if [[ ${funcstack[1]} == _moraine ]]; then
  _moraine "$@"
else
  compdef _moraine moraine
fi
