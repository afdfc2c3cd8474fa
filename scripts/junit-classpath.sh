#!/usr/bin/env bash
# Prints the class path of JUnit 4 and Hamcrest, or fails if they are not installed.
set -eu
if [ -n "${JUNIT_CLASSPATH:-}" ]; then echo "$JUNIT_CLASSPATH"; exit; fi
first() { for jar in "$@"; do if [ -f "$jar" ]; then echo "$jar"; return; fi; done; return 1; }
junit=$(first /usr/share/java/junit4.jar /usr/share/java/junit.jar "$HOME"/.m2/repository/junit/junit/4.13*/junit-*.jar)
hamcrest=$(first /usr/share/java/hamcrest{,-core,/hamcrest,/core}.jar "$HOME"/.m2/repository/org/hamcrest/hamcrest-core/*/*.jar)
echo "$junit:$hamcrest"
