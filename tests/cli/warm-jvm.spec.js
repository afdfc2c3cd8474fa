// The warm JVM's verdicts, and what happens where it cannot be trusted.
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";

import { addedLines, expect, test } from "./builds.js";

const METER = "src/main/java/meter/Meter.java";
const METER_TEST = "src/test/java/meter/MeterTest.java";
const FIX = ["day <= readings", "day < readings"];
const firstIn = (code) => ["int peak = 0;", `${code} int peak = 0;`];
const verdicts = ({ patches }) => patches.map(({ file, verdict }) => `${file.slice(3, -5)}: ${verdict}`);

test("it survives what patches do, and starts each with fresh static state", ({ folder, project }) => {
  project.open("meter");
  const hoard = "java.util.List<long[]> all = new java.util.ArrayList<>(); while (all != null) all.add(new long[1 << 24]);";
  const result = folder.json([
    "check",
    project.diff("loops", METER, firstIn("while (readings != null) {}")),
    project.diff("exits", METER, firstIn("System.exit(0);")),
    project.diff("hoards", METER, firstIn(hoard)),
    project.diff("same", METER, ["int peak = 0;", "int peak = 1 - 1;"]),
    project.diff("typo", METER, ["int peak = 0;", "int peak = zero;"]),
    project.diff("breaks", METER, firstIn("if (readings.length == 0) return 1;"), FIX),
    project.diff("constant", METER, ["9999", "999"], FIX),
    project.diff("fix", METER, FIX),
  ]);

  expect(verdicts(result)).toEqual([
    "loops: fails", "exits: fails", "hoards: fails", "same: fails", "typo: no_compile", "breaks: fails", "constant: fails", "fix: passes",
  ]);
  const [loops, exits, , same, typo, breaks, constant] = result.patches;
  expect(loops.reason).toContain("time out");
  expect(exits.reason).toContain("JVM ends");
  expect(same.reason).toContain("same code");
  expect(typo.reason).toContain("Meter.java:10");
  expect(breaks.broken_tests).toEqual(["meter.MeterTest#hasNoPeakWithoutReadings"]);
  expect(constant.broken_tests).toEqual(["meter.MeterTest#hasFourDigits"]);
  expect(result.warnings).toEqual([]);
});

test("a patch that only the warm JVM accepts does not pass", ({ folder, project }) => {
  project.open("meter");
  // JUnit is on the tests' class path only.
  const diff = project.diff("uses-junit", METER, firstIn("org.junit.Assert.assertNotNull(readings);"), FIX);
  const result = folder.json(["check", diff], { status: 1 });
  expect(verdicts(result)).toEqual(["uses-junit: no_compile"]);
  expect(result.warnings).toEqual([expect.stringContaining("not in the real build")]);
});

test("where it disagrees with the build on the unpatched code, it says so and the build decides", ({ folder, project }) => {
  project.open("meter");
  const needsSurefire = 'assertTrue("not under Surefire", System.getProperty("sun.java.command").contains("surefire"));';
  project.edit(METER_TEST, "assertEquals(7,", `${needsSurefire} assertEquals(7,`);
  const result = folder.json(["check", project.diff("fix", METER, FIX)]);
  expect(verdicts(result)).toEqual(["fix: passes"]);
  expect(result.warnings).toEqual([expect.stringMatching(/warm JVM disagrees.*not under Surefire/)]);
});

test("a test that only coverage turns red is no target", ({ folder, project }) => {
  project.open("meter");
  project.edit(METER_TEST, "assertTrue(Meter.fits(9999));", "assertEquals(1, Meter.class.getDeclaredFields().length);");
  const { patches, targets, flaky } = folder.json("repair");
  expect([targets, flaky]).toEqual([["meter.MeterTest#findsThePeak"], ["meter.MeterTest#hasFourDigits"]]);
  expect(addedLines(patches[0].diff)).toEqual(["for (int day = 1; day < readings.length; day++) {"]);
});

test("a target that builds on an earlier test runs after it", ({ folder, project }) => {
  project.open("meter");
  const order = "@org.junit.FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)";
  const earlier = "static int[] read = {}; @Test public void collects() { read = new int[] {0, 7}; }";
  project.edit(METER_TEST, "public class MeterTest {", `${order} public class MeterTest { ${earlier}`);
  project.edit(METER_TEST, "new int[] {0, 2, 3, 10}", "read");
  project.edit(METER, "day <= readings.length", "day < readings.length - 1");
  const result = folder.json(["check", project.diff("fix", METER, ["length - 1", "length"])]);
  expect([verdicts(result), result.warnings]).toEqual([["fix: passes"], []]);
});

test("jobs whose tests need the same port take turns", async ({ folder, project }) => {
  project.open("meter");
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const open = `new java.net.ServerSocket(${server.address().port}, 1, java.net.InetAddress.getLoopbackAddress())`;
  server.close();
  const hold = `@org.junit.BeforeClass public static void hold() throws Exception { try (AutoCloseable port = ${open}) { Thread.sleep(200); } }`;
  project.edit(METER_TEST, "public class MeterTest {", `public class MeterTest { ${hold}`);
  const { patches, warnings, logs } = folder.json(`repair ${METER}:11 --jobs 3`);
  expect([addedLines(patches[0].diff), warnings]).toEqual([["for (int day = 1; day < readings.length; day++) {"], []]);
  expect(fs.readFileSync(`${logs}/patches.log`, "utf8")).not.toMatch(/^fails.*day < readings.length;/m);
});

test("a class whose set-up fails is a target", ({ folder, project }) => {
  project.open("meter");
  const setUp = "@org.junit.BeforeClass public static void read() { Meter.peak(new int[2]); }";
  project.edit(METER_TEST, "public class MeterTest {", `public class MeterTest { ${setUp}`);
  const result = folder.json(["check", project.diff("other", METER, firstIn("readings.clone();")), project.diff("fix", METER, FIX)]);
  expect([result.targets, verdicts(result), result.warnings]).toEqual([["meter.MeterTest"], ["other: fails", "fix: passes"], []]);
});

test("a build that starts no JVM for its tests is located from its reports", ({ folder, project }) => {
  project.open("meter");
  project.edit("pom.xml", "<properties>", "<properties><forkCount>0</forkCount>");
  const { lines, warnings } = folder.json("locate");
  const inTrace = lines.filter((/** @type {{ baseline: number }} */ line) => line.baseline > 0);
  expect(inTrace).toEqual([expect.objectContaining({ file: METER, line: 12 })]);
  expect(warnings).toEqual([expect.stringContaining("no coverage")]);
});

test("a line whose patches change the target's result rises over one whose patches never do", ({ folder, project }) => {
  project.open("meter");
  project.edit(METER, ...FIX);
  project.edit(METER, "return peak;", "int unused = peak + readings.length;\nreturn peak;");
  project.edit(METER_TEST, "assertEquals(7,", "assertEquals(1000 * 1000,");
  const { lines } = folder.json(`repair ${METER}:15,16 --jobs 1 --top 150`, { status: 1 });
  expect(lines.map(({ line, located_score, score }) => [line, located_score, score])).toEqual([[16, 0.5, 0.8], [15, 0.5, 0.2]]);
});

test("Ctrl-C prints what was found, and records nothing", async ({ folder, project }) => {
  project.open("meter");
  // No patch passes, and each takes long enough for the search to be caught at work.
  project.edit(METER_TEST, "findsThePeak() {", "findsThePeak() throws Exception { Thread.sleep(300);");
  project.edit(METER_TEST, "assertEquals(7,", "assertEquals(1000 * 1000,");
  folder.options.env.FIXPICK_CACHE = folder.path("../cache");
  const { child, ended, printed } = folder.start("repair --json --history ../history.json");
  const hasTried = () => folder.exists("../cache/logs") && Object.entries(folder.snapshot("../cache/logs")).some(([name, text]) => name.endsWith("patches.log") && text);
  await expect.poll(hasTried, { timeout: 300_000 }).toBe(true);
  child.kill("SIGINT");

  expect(await ended).toBe(130);
  const { tried, lines, patches } = JSON.parse(await printed);
  expect(tried).toBeGreaterThan(0);
  expect([lines[0].file, patches]).toEqual([METER, []]);
  expect(folder.exists("../history.json") ? folder.attempts("../history.json") : []).toEqual([]);
});
