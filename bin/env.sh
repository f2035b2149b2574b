# shellcheck shell=bash
# Sourced by the other scripts. Sets SLUICE_HOME, JAVA, SLUICE_LIB, SLUICE_CLASSPATH and the array
# SLUICE_JVM_FLAGS. In a clone it first builds the jars, if they are missing or older than the sources.

SLUICE_HOME=$(CDPATH='' cd -P -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
JAVA=${JAVA_HOME:+$JAVA_HOME/bin/}java

sluice_refuse() {
  echo "$*" >&2
  exit 2
}

# Runs a command while no other script builds in this checkout. The lock is a link to its
# holder's process id, so one that was left by a killed script is taken over.
sluice_with_build_lock() {
  local lock=$SLUICE_HOME/target/build.lock holder status=0
  if ! mkdir -p "$SLUICE_HOME/target" || [ ! -w "$SLUICE_HOME/target" ]; then
    sluice_refuse "Sluice must be built, but you may not write to $SLUICE_HOME."
  fi
  until ln -s $$ "$lock" 2>/dev/null; do
    if holder=$(readlink "$lock") && ! kill -0 "$holder" 2>/dev/null; then
      rm -f "$lock"
    else
      sleep 0.5
    fi
  done
  "$@" || status=$?
  rm -f "$lock"
  return $status
}

sluice_maven() {
  command -v mvn >/dev/null || sluice_refuse "Building Sluice needs Maven. Install it."
  (cd "$SLUICE_HOME" && MAVEN_OPTS="${MAVEN_OPTS:-} -Djansi.noreset=true" mvn -q -B -Dmaven.test.skip=true "$@" </dev/null >&2)
}

sluice_is_built() {
  local jar=$SLUICE_HOME/cli/target/lib/sluice-cli.jar
  [ -f "$jar" ] && [ -z "$(cd "$SLUICE_HOME" && find pom.xml ./*/pom.xml ./*/src/main ./*/*/pom.xml ./*/*/src/main \
    -newer "$jar" ! -path "./testing/benchmark/*" ! -path "./testing/scenarios/*" ! -path "./stores/hbase/client/*")" ]
}

sluice_build() {
  sluice_is_built && return
  echo "Building Sluice with Maven. The first build takes a few minutes." >&2
  sluice_maven -pl cli -am package
}

# What saved classes are valid for.
sluice_classes_stamp() {
  echo "$SLUICE_LIB $(cksum <"$(command -v "$JAVA")")"
}

# Whether the saved classes are missing or out of date, and this user can save them.
sluice_lacks_classes() {
  [ -w "$SLUICE_LIB" ] && ! { [ "$SLUICE_CLASSES" -nt "$SLUICE_LIB/sluice-cli.jar" ] &&
    [ "$(cat "$SLUICE_LIB/classes.stamp" 2>/dev/null)" = "$(sluice_classes_stamp)" ]; }
}

# Saves the classes that a JVM has listed. It may be writing the list's last line still.
sluice_save_classes() {
  local draft=$SLUICE_CLASSES.$$.draft
  sed '$d' "$1" >"$draft.list"
  nice -n 19 "$JAVA" -XX:+UseSerialGC -Xshare:dump "-XX:SharedClassListFile=$draft.list" \
    "-XX:SharedArchiveFile=$draft" -cp "$SLUICE_CLASSPATH" &
  # Half a file would crash the JVM that maps it, so it takes its name only when it is whole.
  wait $! && mv -f "$draft" "$SLUICE_CLASSES" && sluice_classes_stamp >"$SLUICE_LIB/classes.stamp" &&
    rm -f "$SLUICE_CLASSES".*
}

command -v "$JAVA" >/dev/null || sluice_refuse "Sluice needs Java 17 or newer. Install it, or set JAVA_HOME."

if [ -d "$SLUICE_HOME/lib" ]; then
  SLUICE_LIB=$SLUICE_HOME/lib
else
  sluice_is_built || sluice_with_build_lock sluice_build || sluice_refuse "The build failed."
  SLUICE_LIB=$SLUICE_HOME/cli/target/lib
fi
SLUICE_CLASSPATH="$SLUICE_LIB/*"
# bin/build-hbase makes this. It is read only by a pipeline that names HBase.
export SLUICE_HBASE=${SLUICE_HBASE:-$SLUICE_HOME/hbase/target/lib}

# The JVM decodes arguments, variables and file names by the locale.
if [ "$(locale charmap 2>/dev/null)" != UTF-8 ]; then
  export LC_ALL=C.UTF-8
fi

SLUICE_JVM_FLAGS=(
  -Xms32m -XX:MaxRAMPercentage=50 -XX:+UseSerialGC -XX:+ExitOnOutOfMemoryError
  -Dfile.encoding=UTF-8 -Dsun.stdout.encoding=UTF-8 -Dsun.stderr.encoding=UTF-8
)
# The JVM maps these classes into memory, and ignores them if they are from another Java or other jars.
SLUICE_CLASSES=$SLUICE_LIB/classes.jsa
if [ -f "$SLUICE_CLASSES" ]; then
  SLUICE_JVM_FLAGS+=("-XX:SharedArchiveFile=$SLUICE_CLASSES" "-Xlog:cds*=off")
fi
if [ "${SLUICE_LOG:-}" = debug ]; then
  # Libraries stop at info: below it they print rows and credentials.
  SLUICE_JVM_FLAGS+=(
    -Dorg.slf4j.simpleLogger.log.dev.sluice=debug -Dorg.slf4j.simpleLogger.defaultLogLevel=info
    -Dorg.slf4j.simpleLogger.showLogName=true -Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS
    -Dsluice.libraryLogLevel=info
  )
else
  SLUICE_JVM_FLAGS+=(-Djava.util.logging.config.file=/dev/null)
fi
export SLUICE_HOME SLUICE_CLASSPATH
