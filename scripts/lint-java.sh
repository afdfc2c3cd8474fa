#!/usr/bin/env bash
# Compiles the Java that Fixpick ships or runs, with every warning as an error.
set -euo pipefail
. "$(dirname "$0")/env.sh"

version=$(sed -n 's/^const JACOCO_VERSION: &str = "\(.*\)";/\1/p' engine/src/jvm/agent_jars.rs)
jacoco="$FIXPICK_TOOLS/org.jacoco.cli-$version-nodeps.jar"
[ -f "$jacoco" ] || mvn --batch-mode --quiet org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy \
  -Dartifact="org.jacoco:org.jacoco.cli:$version:jar:nodeps" -DoutputDirectory="$FIXPICK_TOOLS"

# The agent must also run on JDK 8. -options turns off only the warning that release 8 is obsolete.
javac -Xlint:all,-options -Werror --release 8 -cp "$jacoco" -d target/java-lint engine/jvm/fixpick/*.java
javac -Xlint:all -Werror -cp target/java-lint -d target/java-lint scripts/*.java scripts/bench/*.java

jars="$PWD/target/java-lint/npefix-jars"
mvn --batch-mode --quiet -f tools/npefix/pom.xml dependency:build-classpath -Dmdep.outputFile="$jars"
javac -Xlint:all -Werror -proc:none -cp "$(cat "$jars")" -d target/java-lint tools/npefix/*.java
