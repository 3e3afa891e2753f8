# shellcheck shell=sh disable=SC2034,SC2086,SC2154 # A part of shim.sh, for a policy with `path` gates.

# Whether the call surely names no gated path.
#
# A path can be gated only if it has one of `names`, as written or once links and wildcards are
# resolved. A shell line is not parsed: each word is tried as a path, from each folder that it names.
# Every function below fails where it cannot rule a gated path out.
avoids_paths() {
  look && [ ${#text} -lt 4096 ] || return 1 # Python is quicker over more than that.
  # VS Code has addresses for paths, and Devin types into a running shell.
  case $head in '{"timestamp":'* | *copilot-chat* | *'"text_input":'* | *'"bytes_input":'*) return 1 ;; esac
  case $values in *\\*) return 1 ;; esac
  eval "ungated() { case /\$1/ in $names | */../* | *[!\\ -~]*) false ;; esac; }"
  # `quoted`: the line has quoting. `wild`: it has wildcards. `copies`: it may copy a file into a folder.
  value=@start@ words='' quoted='' wild='' copies='' scanned=$nl steps=0
  field cwd
  case $value in /*) folders=$value$nl ;; *) return 1 ;; esac
  case $value in *\\*) return 1 ;; esac
  case $kind$value$values$HOME in shell*[*?\[]*) return 1 ;; esac # They would be expanded with each path.
  ungated "$value" && resolves "$value" || return 1
  IFS=$nl
  for word in $values; do
    case $word in "$value"/*) word=.${word#"$value"} ;; esac # That much has been followed.
    add_word "$word" || return 1
  done
  [ "$kind" != shell ] || add_line || return 1

  # `folders` grows on the way. One that `quotable_names` adds has a final slash.
  ahead=$folders is_first=yes
  while [ -n "$ahead" ]; do
    folder=${ahead%%"$nl"*} ahead=${ahead#*"$nl"} IFS=$nl
    quotable_names "${folder%/}" || return 1
    for word in $words; do
      may_go_on || return 1
      case $word in *[/*?\[]*) ;; *) [ -d "$folder/$word" ] || [ -L "$folder/$word" ] || continue ;; esac
      case $is_first:$word in
        yes:/*) quotable_names '' && follow '' "$word" ;;
        :/*) ;;
        *) follow "${folder%/}" "$word" ;;
      esac || return 1
      # Try the word's ends too: for a copy, which keeps its name, and where its start may be this folder's.
      while case $copies$folder:$word in yes*:*/?* | */:*/?*) word=${word#*/} ;; *) false ;; esac; do
        follow "${folder%/}" "$word" || return 1
      done
    done
    is_first=''
  done
}

# Adds all that a program could take for a path in the shell line.
add_line() {
  # `echo` may make a line break of `\n`, a patch has a syntax of its own, and braces make new words.
  case $line in *\\\\[n\'\\]* | *'**'*) return 1 ;; esac
  case $line in *\{*) # One pattern for all three would take cubic time.
    rest=${line#*\{}
    case $rest in *,*) case ${rest#*,} in *\}*) return 1 ;; esac ;; esac
  esac
  case $line in *[\'\$?]* | *'\"'* | *"\\\\"*) quoted=yes ;; esac
  case $line in *[*?\[\(]*) wild=yes ;; esac
  bare='' escape='' IFS=\\
  for piece in $line; do # Undoes JSON's escapes, and drops the shell's backslashes.
    case $escape:$piece in
      :*) bare=$bare$piece escape=yes ;;
      yes:) escape='' ;;
      yes:[nt]*) bare="$bare ${piece#?}" ;;
      yes:\"*) bare=$bare$piece ;;
      *) return 1 ;;
    esac
  done
  IFS="'\"\$"
  set -- $bare
  IFS='' && bare="$*"
  # A word may go on after a folder's variable or after `$(pwd)`.
  case $bare in *'{HOME}'* | *'{PWD}'* | *\)[A-Za-z0-9/]*) return 1 ;; esac
  IFS=' ;&|()<>`'
  for word in $bare; do
    add_word "$word" || return 1
    case $word in *=*) add_word "${word#*=}" || return 1 ;; esac
    case $word in -[!-]?*) # Any letter may be the option whose value is the rest.
      word=${word#-}
      while word=${word#?} && [ -n "$word" ]; do add_word "$word" || return 1; done
    esac
  done
  case $bare in *\(*) # To zsh, that opens a wildcard.
    IFS=\(
    for word in ${bare%\(*}; do
      word=${word##*[ \;\&\|\)<>\`]}
      [ -z "$word" ] || add_word "${word}[" || return 1
    done
  esac
  # What is removed takes its content along, and PowerShell has a syntax of its own.
  case $nl$words in @opaque@) return 1 ;; esac
  case $nl$words in @copiers@) copies=yes ;; esac
  [ -z "$copies" ] || [ -z "$wild" ] || return 1
  case $nl$words in *"${nl}cd$nl"*) add_word '~' ;; esac # It may have no argument.
}

# Adds a word to `words`, also as it is with `~`, `$HOME` or `$PWD` filled in.
add_word() {
  case $nl$nl$words in *"$nl$1$nl"*) return 0 ;; esac
  [ ${#words} -lt 8192 ] && ungated "$1" || return 1 # Each addition searches them all.
  case $kind:$1 in
    *:\~ | *:\~/*) add_word "$HOME/${1#?}" || return 1 ;;
    shell:HOME | shell:HOME/*) add_word "$HOME/${1#HOME}" || return 1 ;;
    shell:PWD/*) add_word ".${1#PWD}" || return 1 ;;
  esac
  words=$words$1$nl
}

# Walks a word from a folder, name by name, for as long as something is there.
follow() {
  place=$1 pattern='' IFS=/
  for name in $2; do
    may_go_on || return 1
    case $name in '' | .) continue ;; esac
    case $wild:$pattern$name in yes:*[*?\[]*) ;; *)
      place=$place/$name
      if [ -L "$place" ]; then resolves "$place" || return 1; elif [ ! -d "$place" ]; then return 0; fi
      quotable_names "$place" || return 1
      continue
    esac
    # Shells differ over brackets, and their end may be in a later word.
    case $name in *\[*) pattern="$pattern/${name%%\[*}*" ;; *) pattern=$pattern/$name ;; esac
    matches || return 1
    [ -n "$found" ] || return 0
    case $name in *\[*) return 1 ;; esac
  done
  [ -n "$pattern" ] || add_folder "${place:-/.}"
}

# Checks all that `pattern` matches in `place`, and sets `found` if there is any.
matches() {
  found='' IFS=''
  set +f && set -- "$place"$pattern && set -f
  for entry; do
    [ -e "$entry" ] || [ -L "$entry" ] || continue
    may_go_on && ungated "${entry##*/}" || return 1
    [ ! -L "$entry" ] || resolves "$entry" || return 1
    [ ! -d "$entry" ] || quotable_names "$entry" || return 1
    found=yes
  done
}

# Quotes can keep a name with a space or the like in one piece, which `add_line` has broken up.
quotable_names() {
  [ -n "$quoted" ] || return 0
  case $scanned in *"$nl$1$nl"*) return 0 ;; esac
  scanned=$scanned$1$nl
  [ -r "$1/" ] || return 1
  set +f && set -- "$1"/*[!A-Za-z0-9._@+,:=#%~-]* "$1"/.*[!A-Za-z0-9._@+,:=#%~-]* && set -f
  for other; do
    may_go_on || return 1
    [ -L "$other" ] || [ -d "$other" ] || { [ -n "$wild" ] && [ -e "$other" ]; } || continue
    ungated "${other##*/}" && { [ ! -L "$other" ] || resolves "$other"; } || return 1
    [ ! -d "$other" ] || add_folder "$other/"
  done
}

# Past this many looks at the disk, Python is quicker. It also has a deadline, which the shim has not.
may_go_on() { [ $((steps += 1)) -lt 600 ]; }

add_folder() {
  case $nl$folders in *"$nl$1$nl"*) ;; *) folders=$folders$1$nl ahead=$ahead$1$nl ;; esac
}

# No builtin reads a link, but `cd` shows where one to a folder leads.
resolves() {
  cd -P "$1" 2>/dev/null || return 1
  real=$PWD
  cd "$OLDPWD" && ungated "$real"
}
