# shellcheck shell=bash disable=SC2154 # The script that reads this one sets $cli and $archive.
# How Moraine's CLI and server are run. The launchers of a checkout and of the archive both read
# this file, call read_command, provide the jars, and call run.
# Written for the bash 3.2 and BSD tools of macOS.

# `moraine run` passes its environment on, and the caller may have exported a name that is used below.
moraine_exports=''
[[ " $* " != *' run '* ]] || moraine_exports=$(export -p)
set -euo pipefail

fail() {
  printf 'error: %s\nhint: %s\n' "$1" "$2" >&2
  exit 1
}

# Sets $resolved to a path with all links to the file followed.
follow_links() {
  local target
  resolved=$1
  [[ $resolved == /* ]] || resolved=$PWD/$resolved
  while [[ -L $resolved ]]; do
    target=$(readlink "$resolved")
    [[ $target == /* ]] && resolved=$target || resolved=${resolved%/*}/$target
  done
}

# Sets $java, $java_version and $java_major. The argument is what to install, such as 'a JDK'.
find_java() {
  local hint="Install $1, version 17 or later, and put it on PATH or in JAVA_HOME." about=''
  if [[ -n ${JAVA_HOME:-} ]]; then
    java=$JAVA_HOME/bin/java
    [[ -x $java ]] || fail "JAVA_HOME is $JAVA_HOME, which has no bin/java" "$hint"
  else
    java=$(type -P java) || fail 'Moraine needs Java 17 or later, and there is no java on PATH' "$hint"
  fi
  # Reading the JDK's release file is much quicker than asking the JVM.
  follow_links "$java"
  [[ -f ${resolved%/bin/java}/release ]] && about=$(<"${resolved%/bin/java}/release")
  local pattern='(JAVA_VERSION=|version )"(([0-9]+)[^"]*)"'
  [[ $about =~ $pattern ]] || [[ $("$java" -version 2>&1) =~ $pattern ]] ||
    fail "Moraine needs Java 17 or later, and $java does not run" "$hint"
  java_version=${BASH_REMATCH[2]}
  java_major=${BASH_REMATCH[3]}
  ((java_major >= 17)) || fail "Moraine needs Java 17 or later, and $java is $java_version" "$hint"
}

# Sets $next to the first index of $words, from the given one, past the options of all commands.
skip_shared_options() {
  next=$1
  while [[ ${words[next]:-} =~ ^--(json|url|ref|url=.*|ref=.*)$ ]]; do
    [[ ${words[next]} == --url || ${words[next]} == --ref ]] && next=$((next + 2)) || next=$((next + 1))
  done
}

# Sets $arguments, $command, $server (yes or empty), $part (api or data), $rows and $checks.
read_command() {
  # The command is the first word after the options that all commands share.
  words=("$@")
  skip_shared_options 0
  at=$next
  server=''
  case "${words[at]:-} ${words[at + 1]:-}" in
    'serve '* | 'demo '*) shift "$at" && server=yes ;;
    'help serve' | 'help demo' | '--help serve' | '--help demo') set -- "${words[at + 1]}" --help && server=yes ;;
    'help admin' | '--help admin')
      [[ ${words[at + 2]:-} != restore ]] || { set -- admin restore --help && server=yes; }
      ;;
    'admin '*)
      skip_shared_options $((at + 1))
      if [[ ${words[next]:-} == restore ]]; then
        # The server's jar takes the shared options only after the command.
        set -- admin restore "${@:1:at}" "${@:at+2:next-at-1}" "${@:next+2}"
        server=yes
      fi
      ;;
  esac

  # Commands of the data part use Iceberg's library. Those that go through rows run long enough to
  # need the optimising compiler, and a bound on the heap. Those that publish need the library only
  # when the policy has an sql check, so they start as the others of the api part do.
  part=api
  rows=''
  checks=''
  own=" $* "
  command=${words[at]:-}
  arguments=("$@")
  case $command in
    table | namespace) part=data ;;
    import | export) part=data rows=yes ;;
    load | cat | sql | changes) part=data rows=yes ;;
    audit | merge | revert | cherry-pick | restore | run) checks=yes ;;
    admin) [[ ${words[next]:-} != backup ]] || rows=yes ;; # Its checksums are slow without that compiler.
    diff) [[ "${own%% -- *} " != *' --rows'[\ =]* ]] || part=data rows=yes ;;
  esac
}

# Sets $class_path. Commands that only call the API get a short one, since every look-up of a
# service or resource opens all its jars.
find_class_path() {
  local jar
  class_path=$cli/moraine-cli.jar
  [[ $part == api ]] || return 0
  class_path=$cli/moraine-cli-bare.jar
  for jar in "$cli"/lib/{picocli,jackson,moraine,jspecify}-*.jar; do
    class_path+=:$jar
  done
  # The archive still fits, and the JVM opens these jars only for what the others lack.
  [[ -z $checks ]] || class_path+=:$cli/moraine-cli.jar
}

# Outside a UTF-8 locale, the JVM on Linux garbles arguments and file names that are not ASCII.
caller_locale=''
if [[ $OSTYPE != darwin* && $(locale charmap 2>&1) != UTF-8 ]]; then
  caller_locale=-Dmoraine.caller.LC_ALL=${LC_ALL-unset}
  { export LC_ALL=C.UTF-8; } 2>/dev/null
fi

# Sets $options to those that every JVM of this command gets.
find_options() {
  options=(-Dfile.encoding=UTF-8 ${caller_locale:+"$caller_locale"})
  [[ ! -d ${TMPDIR:-} ]] || options+=(-Djava.io.tmpdir="$TMPDIR")
  [[ $part == api && -z $checks ]] ||
    options+=(-Djava.library.path="$cli/native" -Dorg.xerial.snappy.lib.path="$cli/native")
  if [[ -n $server || $part == data || -n $checks ]]; then
    # RocksDB, DuckDB and the codecs load native libraries, and Netty and Hadoop use Unsafe: newer
    # JVMs warn of both.
    ((java_major < 22)) || options+=(--enable-native-access=ALL-UNNAMED)
    ((java_major < 23)) || options+=(--sun-misc-unsafe-memory-access=allow)
  fi
}

# Writes $archive, the class-data archive that takes most of the time out of the CLI's start, working
# in the given folder. An empty file records that this JVM cannot make one.
archive_classes() {
  local work=$1 jvm checks=''
  mkdir -p "$work"
  find_options
  find_class_path
  jvm=("$java" "${options[@]}" -XX:TieredStopAtLevel=1 -cp "$class_path")
  if [[ $part == data ]]; then
    [[ ! -t 2 ]] || echo 'Preparing the commands that use tables. This happens only once.' >&2
    "${jvm[@]}" io.moraine.cli.NativeLibraries "$cli/lib" "$cli/native" "$work" >/dev/null 2>&1 || true
  fi
  {
    "${jvm[@]}" -XX:DumpLoadedClassList="$work/classes" io.moraine.cli.Rehearsal "$part" "$work" &&
      "${jvm[@]}" -Xshare:dump -XX:SharedClassListFile="$work/classes" -XX:SharedArchiveFile="$work/archive" &&
      mv -f "$work/archive" "$archive"
  } >/dev/null 2>&1 || : >"$archive"
}

# Becomes the server in the folder $server if that is set, and else the CLI in the folder $cli.
run() {
  find_options
  if [[ -n $server ]]; then
    # The heap grows with what is live, and shrinks again.
    options+=(-Xms64m -XX:GCTimeRatio=4 -XX:MinHeapFreeRatio=15 -XX:MaxHeapFreeRatio=35)
    # Requests run through much code and few hot loops. With its usual inlining the optimising
    # compiler would take a third of the server's CPU for minutes, compiling the same callees again.
    options+=(-XX:MaxInlineLevel=5 -XX:FreqInlineSize=100 -XX:InlineSmallCode=700)
    # -Xmx would silently win over a share of the container's memory.
    [[ ${MORAINE_JAVA_OPTS:-} == *MaxRAMPercentage* ]] || options+=(-Xmx1g)
    program=(-jar "$server/quarkus-run.jar")
  else
    find_class_path
    program=(-cp "$class_path${MORAINE_CLASSPATH:+:$MORAINE_CLASSPATH}" io.moraine.cli.Main)
    options+=(-XX:-UsePerfData -Xlog:disable)
    [[ $part == api ]] || options+=(-Dmoraine.data.command="$command")
    [[ ! -e $cli/native/zstd ]] || options+=(-DZstdNativePath="$cli/native/zstd")
    [[ -z $rows$checks ]] || options+=(-Xmx700m)
    if [[ -n $rows ]]; then
      collector=-XX:+UseParallelGC
      # A run of seconds on few cores loses more to page faults and to compiling than it gains.
      options+=(-XX:Tier4{InvocationThreshold=60000,MinInvocationThreshold=20000,CompileThreshold=150000})
      [[ ${MORAINE_JAVA_OPTS:-} == *-Xm[sxn]* ]] || options+=(-Xms400m -Xmn48m)
      [[ $OSTYPE != linux* ]] || options+=(-XX:+UseTransparentHugePages)
    else
      options+=(-XX:TieredStopAtLevel=1)
      collector=-XX:+UseSerialGC
    fi
    [[ "${MORAINE_JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}" == *-XX:+Use*GC* ]] ||
      options+=("$collector")
    [[ ! -s $archive ]] || options+=(-XX:SharedArchiveFile="$archive")
    [[ ! -t 1 ]] || options+=(-Dmoraine.terminal.out=true)
    [[ ! -t 2 ]] || options+=(-Dmoraine.terminal.err=true)
  fi
  set -f
  # shellcheck disable=SC2086 # It holds several options, split at spaces.
  set -- "$java" "${options[@]}" ${MORAINE_JAVA_OPTS:-} "${program[@]}" ${arguments[@]+"${arguments[@]}"}
  set +efu +o pipefail # An exported SHELLOPTS would carry these into a job.
  if [[ -n $moraine_exports ]]; then
    # An array cannot be exported, and LC_ALL is needed until the JVM has started.
    unset CLI_MODULES SERVER_MODULES words arguments options program
    eval "$moraine_exports${LC_ALL+; LC_ALL=$(printf %q "$LC_ALL")}" 2>/dev/null
  fi
  exec "$@"
}
