// A build that cannot be worked on gets a message that names the cause, and nothing is recorded.
import { expect, test } from "./builds.js";

const METER = "src/main/java/meter/Meter.java";

function refusal(folder, ...more) {
  const message = folder.refusal(["repair", "--history", "../history.json", ...more]);
  expect(folder.exists("../history.json") ? folder.attempts("../history.json") : []).toEqual([]);
  return message;
}

test("no build file", ({ folder }) => {
  expect(refusal(folder)).toMatch(/no Maven or Gradle build file.*--test/);
});

test("a folder inside the project names the root", ({ folder, project }) => {
  project.open("meter");
  expect(refusal(folder, "--project", "src")).toContain(`project's root (${folder.root})`);
});

test("no JDK", ({ folder, project }) => {
  project.open("meter");
  folder.options.env.JAVA_HOME = folder.temporary;
  expect(refusal(folder)).toContain("no JDK: javac is not in JAVA_HOME");
  Object.assign(folder.options.env, { JAVA_HOME: "", PATH: folder.temporary });
  expect(refusal(folder)).toContain("no JDK: javac is not on the PATH");
});

test("a later module that does not compile, after red tests in an earlier one", ({ folder, project }) => {
  project.open("library");
  project.edit("desk/src/main/java/library/desk/Receipt.java", "+ price", "+ prize");
  expect(refusal(folder)).toMatch(/does not compile.*Receipt\.java:\[10/);
});

test("a Gradle build that does not compile", ({ folder, project }) => {
  project.open("meter", "gradle");
  project.edit(METER, "return peak;", "return peek;");
  expect(refusal(folder)).toMatch(/does not compile.*Meter\.java:15/);
});

test("a green suite", ({ folder, project }) => {
  project.open("meter");
  project.edit(METER, "day <= readings", "day < readings");
  expect(refusal(folder)).toContain("the tests pass without any patch (3 ran)");
});

test("a dependency that cannot be had", ({ folder, project }) => {
  project.open("meter");
  project.edit("pom.xml", "4.13.2", "4.13.999");
  expect(refusal(folder)).toMatch(/cannot resolve a dependency[^]*junit:junit:jar:4\.13\.999/);
});

test("a suite that hangs", ({ folder, project }) => {
  project.open("meter");
  project.edit(METER, "int peak = 0;", "int peak = 0; while (readings.length > 0) peak++;");
  expect(refusal(folder, "--timeout", "30")).toMatch(/hang.*MeterTest#findsThePeak was still running, at Meter\.java:10/);
});
