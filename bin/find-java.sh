# Sourced by the other scripts. Sets JAVA_HOME to a Java 25 or later, or exits with one line.

find_java() {
  local on_path home line
  on_path=$(command -v java) && on_path=$(readlink -f "$on_path")
  for home in "${JAVA_HOME:-}" "${on_path%/bin/java}" /usr/lib/jvm/* /opt/java/* /opt/*jdk* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*; do
    [[ -n $home && -x $home/bin/java && -r $home/release ]] || continue
    while read -r line; do
      if [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]] && ((BASH_REMATCH[1] >= 25)); then
        export JAVA_HOME=$home
        return
      fi
    done <"$home/release"
  done
  echo "Jera needs JDK 25 or later, and found none: install one, or point JAVA_HOME at it." >&2
  exit 1
}

find_java
