# Written by `gatekit warm on` (client format 1). A shim sources it just before it starts Python.
#
# It leaves with the worker's reply, or else returns, with GATEKIT_WARM telling the cold path how far it got.
#
# From the shim: `$@` is the evaluator's arguments (`$1` the event, `$3` the host), `peek` reads the payload
# into `head`, and `leave` ends the hook. Descriptors: 3 says when the worker is done, and 9 then has its
# reply. 4 appends to the slot's file and 5 reads it, and the cold path gets those two as 6 and 7.
# shellcheck shell=sh disable=SC2034,SC2094,SC2154,SC3013,SC3045

warm_ask() {
  warm_folder=$state/warm/workers-1$policy/$3
  read -r warm_pid warm_run <"$warm_folder/current" || return
  # In a container or a sandbox of Linux's, that id may be another's, and a path may lead to other files.
  # The worker has its lock open as 3.
  [ ! -e /proc/self/ns/mnt ] || {
    [ "/proc/$warm_pid/fd/3" -ef "$warm_folder/lock" ] && [ /proc/self/ns/mnt -ef "/proc/$warm_pid/ns/mnt" ]
  } || return
  warm_folder=$warm_folder/$warm_run

  peek
  [ ${#head} -lt 16384 ] || return
  case $head in *'}' | *'}'[[:space:]]) ;; *) return ;; esac
  if IFS='' read -r warm_rest; then
    head="$head$warm_rest
"
    return
  fi
  head=$head$warm_rest

  [ -z "${ZSH_VERSION-}" ] || unsetopt clobber_empty
  set -C # Only one caller can create a slot's file.
  for warm_slot in 0 1 2 3 4 5 6 7 ''; do
    [ -n "$warm_slot" ] && true >"$warm_folder/$warm_slot" && break
  done
  set +C
  [ -n "$warm_slot" ] || return
  warm_file=$warm_folder/$warm_slot
  # A pipe that is opened both ways first cannot block. With no worker, reading it then ends at once.
  warm_send "$@" 8<>"$warm_file.done" 3<"$warm_file.done" 4>>"$warm_file" 5<"$warm_file" 9<"$warm_file.reply"
}

warm_send() {
  exec 8>&- 6>&4 7<&5
  GATEKIT_WARM=$warm_pid
  trap '' XFSZ # Or a limit on the size of files would end this shell, and with it the gate.
  printf '%s\0' "$python" "$library" "$dependencies" "$@" "$head" @variables@ >&4 &&
    printf %s "$warm_slot" 1<>"$warm_folder/bell" || return
  IFS='' read -r -t 2 warm_done <&3
  case $? in
    0) ;;
    2) warm_read_without_timeout || return ;;
    *) return ;;
  esac
  warm_reply=-
  # shellcheck source=/dev/null
  [ "$warm_done" = + ] && command . /dev/fd/9 && [ "$warm_reply" != - ] && printf %s "$warm_reply" && leave
  GATEKIT_WARM=declined
}

# dash has no `read -t`, but a signal ends its `read`.
warm_read_without_timeout() {
  warm_late='' warm_status=1
  /dev/null # A host may have blocked that signal, and dash unblocks it only on trying to run a program.
  trap 'warm_late=1' CHLD
  LC_ALL=C @sleep@ 2 >/dev/null 3<&- &
  [ -z "$warm_late" ] && IFS='' read -r warm_done <&3 && warm_status=0
  [ -z "$warm_late" ] && kill -9 $! && wait $!
  trap - CHLD
  return $warm_status
}

# `verify --live` leaves notes, and only four of git's numbered settings are passed on.
if [ "$1" != session-end ] && [ -z "${GATEKIT_LIVE_CHECK-}${GIT_CONFIG_KEY_4-}" ] && [ -x @sleep@ ]; then
  export GATEKIT_WARM=unasked
  [ "$1" = session-start ] || warm_ask "$@" 2>/dev/null
fi
