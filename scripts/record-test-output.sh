#!/usr/bin/env bash
# Records fixtures: runs the failing tests of core/tests/fixtures/recorded/shop with each test runner, and saves the
# console output and the reports.
# Arguments: the kinds of tests to record again [default: all].
# It needs Maven, Gradle, Ant with its JUnit tasks, and JDK 17.
set -u
. "$(dirname "$0")/env.sh"
recorded=$PWD/core/tests/fixtures/recorded
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export LC_ALL=C.UTF-8

# Saves standard input as the fixture named $1, without machine-specific paths, host names and system properties.
keep() { sed -e "s|$work||g; s|$HOME||g; s|/usr/lib/jvm/[^/]*||g; s| hostname=\"[^\"]*\"||; /<property .*\/>/d; /<property /,/\/>/d; /^Picked up /d" > "$recorded/$tests/$1"; }
keep_reports() { for report in "$2"/TEST-*.xml; do keep "$1-$(basename "$report" | sed -E 's/^TEST-(shop\.)?//')" < "$report"; done; }
maven() { mvn -B -ntp -P "$tests" -Dtests="$tests" "$@" 2>&1; }
run_gradle() { gradle --console=plain test --rerun -Ptests="$tests" "$@" 2>&1; }

[ $# -gt 0 ] || set -- junit4 junit5 testng spock kotlin
for tests in "$@"; do
  rm -rf "$work/shop" "${recorded:?}/$tests" && mkdir "$recorded/$tests" && cp -r "$recorded/shop" "$work" && cd "$work/shop" || exit
  maven -Dsurefire=3.5.2 test-compile dependency:build-classpath -Dmdep.outputFile=classpath > compile.log || { cat compile.log; exit 1; }
  SHOP_CLASSPATH="$PWD/target/classes:$PWD/target/test-classes:$(cat classpath)"
  export SHOP_CLASSPATH

  for version in 2.22.2 3.5.2; do
    surefire() { rm -rf target/surefire-reports; maven -Dsurefire=$version surefire:test "$@"; }
    name=surefire-${version%%.*}
    surefire -Dtest='*Test,*Spec,*$When*' | keep "$name.txt"
    keep_reports "$name" target/surefire-reports
    [ -f "$tests/shop/Rerun.java" ] && surefire -Dtest=Rerun -Dsurefire.rerunFailingTestsCount=2 | keep "rerun-$name.txt"
    [ "$tests" = junit5 ] && surefire -Dtest=Crash | keep "crash-$name.txt"
  done

  classes='**/*Test.class,**/*Spec.class,**/*$When*'
  run_gradle -Ponly="$classes" | keep gradle.txt
  run_gradle -Ponly="$classes" -Pfull | keep gradle-full.txt
  keep_reports gradle build/test-results/test
  [ "$tests" = junit5 ] && run_gradle -Ponly='**/Crash.class' | keep crash-gradle.txt

  run() { java -cp "$SHOP_CLASSPATH" "$@" 2>&1; }
  case $tests in
    junit4)
      run org.junit.runner.JUnitCore shop.CartTest shop.AverageTest shop.SetUpTest | keep console.txt
      mkdir target/ant
      for format in plain brief; do ant junit4 -Dformat=$format 2>&1 | keep "ant-$format.txt"; done
      keep_reports ant target/ant ;;
    testng) run org.testng.TestNG -verbose 2 -testclass shop.CartTest,shop.SetUpTest | keep console.txt ;;
    *) run org.junit.platform.console.ConsoleLauncher --disable-banner -p shop -n '.*(Test|Spec|\$When.*)' | keep console.txt ;;
  esac
  if [ "$tests" = junit5 ]; then
    mkdir target/ant && ant junit5 > /dev/null 2>&1
    cat target/ant/TEST-*.txt | keep ant-plain.txt
  fi
done
gradle --stop > /dev/null
