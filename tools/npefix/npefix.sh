#!/bin/sh
# Runs NPEFix in a built copy of a project: npefix.sh PATCHES SOURCES CLASSPATH TEST_CLASS...
set -eu

: "${4:?usage: npefix.sh PATCHES SOURCES CLASSPATH TEST_CLASS...}"
here=$(dirname "$0")
patches=$1 sources=$2 classpath=$3
shift 3
tests=$(IFS=:; echo "$*")

# NPEFix always writes into the working folder, where its instrumented sources could be taken for a patch.
work=$(mktemp -d)
trap 'rm -rf "$work" npefix-src npefix-bin' EXIT
trap 'exit 143' HUP INT TERM

mvn -B -q -f "$here/pom.xml" dependency:build-classpath -Dmdep.outputFile="$work/jars"
jars=$(cat "$work/jars")
javac -proc:none -cp "$jars" -d "$work" "$here/Launch.java"
java -cp "$work:$jars" Launch --complianceLevel 8 --repairStrategy "Launch\$QualifiedNames" \
    --source "$sources" --classpath "$classpath:$jars" --test "$tests"
node "$here/patches.mjs" patches_*.json "$patches"
