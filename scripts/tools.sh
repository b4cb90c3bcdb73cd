# shellcheck shell=bash
# Finds a program on the machine, or installs it into the cache. Sourced by the other scripts.

# Under root the servers run as "nobody", who cannot read root's home.
if [[ -z ${MILLRACE_CACHE:-} ]]; then
  if ((EUID == 0)); then
    MILLRACE_CACHE=/var/cache/millrace
  else
    MILLRACE_CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/millrace
  fi
fi

say() { printf '%s\n' "$*" >&2; }

die() {
  say "millrace: $*"
  exit 1
}

have() { command -v "$1" >/dev/null 2>&1; }

# need_java PROGRAM: "java" to run, "javac" to build.
need_java() {
  local hint="Install a JDK, for example with 'apt install openjdk-17-jdk-headless' or 'brew install openjdk@17'."
  [[ -n ${JAVA_HOME:-} ]] && PATH=$JAVA_HOME/bin:$PATH
  have "$1" || die "Java 17 or newer is needed, and '$1' is not on the PATH. $hint"
  [[ $1 == java ]] && return
  local version
  version=$(javac -version 2>&1 | sed -n 's/^javac \([0-9]*\).*/\1/p')
  ((${version:-0} >= 17)) || die "Java 17 or newer is needed, but javac is version $version. $hint"
}

need_micromamba() {
  have micromamba || die "micromamba is needed to install $1." \
    "Get it with 'brew install micromamba', or as mamba.readthedocs.io describes under Installation."
}

# with_progress LABEL COMMAND...: prints a dot every few seconds, and the output only on failure.
with_progress() {
  local label=$1 log pid ticks=0 began=$SECONDS
  shift
  log=$(mktemp)
  printf '%s ' "$label" >&2
  "$@" >"$log" 2>&1 &
  pid=$!
  # A background command ignores Ctrl-C, so pass it on.
  trap 'kill "$pid"; rm -f "$log"; exit 130' INT TERM
  while kill -0 "$pid" 2>/dev/null; do
    sleep 0.2
    ((++ticks % 15)) || printf . >&2
  done
  trap - INT TERM
  if ! wait "$pid"; then
    say " failed:"
    tail -n 40 "$log" >&2
    die "$label failed. The whole output is in $log."
  fi
  say " done in $((SECONDS - began)) s"
  rm -f "$log"
}

# cached NAME LABEL INSTALLER...: prints the cache folder NAME, after calling "INSTALLER... folder" once.
# "set -e" is off in there, so an installer must chain its steps.
cached() {
  local dir=$MILLRACE_CACHE/$1 label=$2
  shift 2
  if [[ ! -e $dir/.complete ]]; then
    (
      umask 022
      mkdir -p "$MILLRACE_CACHE" || die "cannot create $MILLRACE_CACHE. Set MILLRACE_CACHE to a folder that you can write."
      exec 9>"$dir.lock"
      if have flock; then flock 9; fi
      [[ -e $dir/.complete ]] && exit
      rm -rf "$dir"
      with_progress "$label" "$@" "$dir"
      touch "$dir/.complete"
    ) || exit 1
  fi
  printf '%s\n' "$dir"
}

# conda_env NAME SPEC...: prints the prefix that holds these conda-forge packages.
conda_env() {
  local name=$1
  shift
  [[ -e $MILLRACE_CACHE/$name/.complete ]] || need_micromamba "$*"
  cached "$name" "Installing $*" micromamba create --yes --quiet --override-channels -c conda-forge "$@" --prefix
}

# program NAME SPEC: prints the path of the machine's NAME, or else of the one in conda-forge's SPEC.
program() {
  local prefix
  command -v "$1" && return
  prefix=$(conda_env "${2/=/-}" "$2") || exit 1
  printf '%s\n' "$prefix/bin/$1"
}
