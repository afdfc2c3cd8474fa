// `repair`, `locate` and `cover` in real Maven and Gradle builds, with no argument that describes the build.
import fs from "node:fs";

import { addedLines, expect, test } from "./builds.js";

const FINES = "loans/src/main/java/library/loans/Fines.java";
const GRACE_TESTS = ["library.desk.ReceiptTest$WhenLate#isFreeOnTheLastDayOfGrace", "library.loans.FinesTest#charges[2]"];
const UNRELATED_TEST = "library.desk.OpeningHoursTest#opensOnSunday";
const places = (lines) => lines.map(({ file, line }) => `${file}:${line}`);

test("Maven, two modules, JUnit 5: the failures are grouped, one group is mended, and the tree is untouched", ({ folder, project }) => {
  project.open("library");
  const before = folder.snapshot(".");
  const { stdout, stderr } = folder.run("repair --top 60 --json");
  const result = JSON.parse(stdout);

  // Two groups share the budget, and the first keeps half of its share in case it is taken apart.
  expect(stderr).toContain("up to 75 s, their share of the 300 s budget");
  expect(result.groups.map(({ targets, mended }) => [targets, mended])).toEqual([[GRACE_TESTS, true], [[UNRELATED_TEST], false]]);
  expect(result.warnings).toEqual([expect.stringContaining("unrelated causes")]);
  expect(addedLines(result.patches[0].diff)).toEqual(["if (daysLate <= graceDays) {"]);
  expect(result.patches[0].cautions).toEqual([expect.stringContaining(UNRELATED_TEST)]);
  expect(places(result.groups[0].lines.slice(0, 3))).toContain(`${FINES}:14`);
  expect(Object.keys(result.seconds).sort()).toEqual(["build", "confirm", "coverage", "patches"]);
  expect(result.seconds.confirm).toBeGreaterThan(0);
  expect(result.next[0]).toHaveProperty("tool");
  expect(fs.readFileSync(`${result.logs}/patches.log`, "utf8").trim().split("\n")).toHaveLength(result.tried);
  expect(folder.snapshot(".")).toEqual(before);
  expect(fs.readdirSync(folder.temporary).filter((name) => name.startsWith("fixpick"))).toEqual([]);
});

test("a red test that only shares a set-up with the real failure does not keep it from being mended", ({ folder, project }) => {
  project.open("orders");
  const wrong = "@Test void isOutOfDate() { assertEquals(11 * 9, Order.builder().cents(1).build().net()); }";
  project.edit("src/test/java/orders/OrderTest.java", "class OrderTest {", `class OrderTest { ${wrong}`);
  project.edit("src/main/java/orders/Order.java", "    public int total() {", "    int net() {\n        return cents;\n    }\n\n    public int total() {\n        net();");
  const { stdout, stderr } = folder.run("repair --json --top 100");
  expect(stderr).toContain("taken apart");
  expect(JSON.parse(stdout).patches[0].targets).toEqual(["orders.OrderTest#takesOffTheDiscount"]);
});

test("Gradle's Kotlin scripts, two modules: a chosen target is mended, and what is printed applies", ({ folder, project }) => {
  project.open("library", "gradle");
  const before = folder.snapshot(".");
  const { stdout, stderr } = folder.run("repair --target ReceiptTest");

  expect(stderr).not.toContain("warning");
  expect(stdout).toContain(`Failing: ${GRACE_TESTS[0]}\n`);
  expect(stdout).toMatch(/Fines\.java:14 .* if \(daysLate < graceDays\)/);
  expect(stdout).toMatch(/Already red.*opensOnSunday/);
  expect(stdout).toMatch(/Logs: .*\n\nNext/);
  expect(folder.snapshot(".")).toEqual(before);
  folder.exec("git", "apply", { input: stdout });
  expect(folder.read(FINES)).toContain("daysLate <= graceDays");
});

for (const tool of ["maven", "gradle"]) {
  test(`${tool}, TestNG: each run of a data provider is a test`, ({ folder, project }) => {
    project.open("parking", tool);
    const { targets, patches, warnings } = folder.json("repair");
    expect(targets).toEqual(["parking.GarageTest#countsFreeSpaces[2]", "parking.GarageTest#countsFreeSpaces[3]"]);
    expect(addedLines(patches[0].diff)).toEqual(["return spaces - parked;"]);
    expect(warnings).toEqual([]);
  });

  test(`${tool}, Lombok: the warm JVM compiles a class with generated members`, ({ folder, project }) => {
    project.open("orders", tool);
    const { patches, warnings } = folder.json("repair --apply");
    expect(patches[0].cautions).toEqual([]);
    expect(folder.read("src/main/java/orders/Order.java")).toContain("return getCents() - getDiscount();");
    expect(warnings).toEqual([]);
  });
}

test("Gradle, JUnit 4: locate keeps the line that threw, and leaves generated sources out", ({ folder, project }) => {
  project.open("meter", "gradle");
  const generator = `
def generated = layout.buildDirectory.dir('generated/version')
sourceSets.main.java.srcDir(tasks.register('version') {
    outputs.dir generated
    doLast { generated.get().file('Version.java').asFile.text = 'package meter; class Version { static int zero() { return 0; } }' }
})`;
  folder.write({ "build.gradle": folder.read("build.gradle") + generator });
  project.edit("src/main/java/meter/Meter.java", "int peak = 0", "int peak = Version.zero()");
  project.edit("src/test/java/meter/MeterTest.java", "{0, 2, 3, 10}", "{7}");
  const { lines, targets } = folder.json("locate");
  expect(targets).toEqual(["meter.MeterTest#findsThePeak"]);
  const ran = lines.filter(({ file, baseline }) => file === "src/main/java/meter/Meter.java" && baseline > 0);
  expect(ran.map(({ line }) => line)).not.toContain(13);
  expect(ran.find(({ line }) => line === 12)).toMatchObject({ code: "int today = readings[day];" });
  expect(lines.filter((line) => line.file.includes("Version"))).toEqual([]);
});

test("cover writes each test's lines across modules, as files that locate reads", ({ folder, project }) => {
  project.open("library");
  expect(folder.json("cover -o ../coverage")).toMatchObject({ tests: 8, failing: [UNRELATED_TEST, ...GRACE_TESTS] });

  const rows = (name) => folder.read(`../coverage/${name}`).trim().split("\n");
  const [spectra, tests, matrix] = [rows("spectra.csv").slice(1), rows("tests.csv").slice(1), rows("matrix.txt")];
  const runBy = (name) => {
    const cells = matrix[tests.findIndex((row) => row.startsWith(`${name},`))].split(" ");
    return [...spectra.filter((line, column) => cells[column] === "1" && line.includes("#cents")), cells.at(-1)];
  };
  const cents = (line) => `library.loans$Fines#cents(int):${line}`;
  expect(runBy("library.loans.FinesTest#charges[1]")).toEqual([cents(14), cents(15), "+"]);
  expect(runBy(GRACE_TESTS[0])).toEqual([cents(14), cents(17), "-"]);
  expect(runBy(UNRELATED_TEST)).toEqual(["-"]);
  expect(places(folder.json("locate --source . --coverage ../coverage").lines)).toContain(`${FINES}:14`);
});

test("a wrapper is used before the installed tool, though it may not be executable", ({ folder, project }) => {
  project.open("meter");
  folder.write({ mvnw: `echo "$@" >> "$TMPDIR/wrapper-calls"\nexec mvn "$@"\n` });
  folder.run("locate");
  expect(folder.read("../tmp/wrapper-calls")).toContain("--batch-mode test");
});

const OLD_JACOCO = {
  maven: ["pom.xml", "</plugins>", `<plugin>
    <groupId>org.jacoco</groupId><artifactId>jacoco-maven-plugin</artifactId><version>0.8.8</version>
    <executions><execution><goals><goal>prepare-agent</goal></goals></execution></executions>
  </plugin></plugins>`],
  gradle: ["build.gradle", "id 'java' }", "id 'java'; id 'jacoco' }\njacoco { toolVersion = '0.8.8' }"],
};

for (const tool of ["maven", "gradle"]) {
  test(`${tool}: a test that lives on what the project's old JaCoCo opens stays green`, ({ folder, project }) => {
    project.open("meter", tool);
    project.edit(...OLD_JACOCO[tool]);
    const mock = '@Test public void mocks() throws Exception { Object.class.getDeclaredMethod("clone").setAccessible(true); }';
    project.edit("src/test/java/meter/MeterTest.java", "class MeterTest {", `class MeterTest { ${mock}`);
    expect(folder.json("locate")).toMatchObject({ targets: ["meter.MeterTest#findsThePeak"], warnings: [] });
  });
}

test("a class on which the runner crashes is named", ({ folder, project }) => {
  project.open("meter");
  folder.write({
    "src/test/java/meter/MockedTest.java": `package meter;
      @org.junit.runner.RunWith(MockedTest.Broken.class)
      public class MockedTest {
          @org.junit.Test public void neverRuns() {}
          public static class Broken extends org.junit.runners.BlockJUnit4ClassRunner {
              public Broken(Class<?> tested) throws Exception { super(tested); }
              @Override public void run(org.junit.runner.notification.RunNotifier notifier) { throw new IllegalStateException(); }
          }
      }`,
  });
  const { targets, warnings } = folder.json("locate");
  expect(targets).toEqual(["meter.MeterTest#findsThePeak"]);
  expect(warnings).toEqual([expect.stringContaining("crashed on meter.MockedTest")]);
});
