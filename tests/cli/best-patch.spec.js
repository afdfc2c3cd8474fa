// What `repair` makes of several passing patches, of patches that each mend a part, and of the build's libraries.
import { addedLines, expect, test } from "./builds.js";

/** Makes the meter project one class and its tests, given as their members. */
function openWith(folder, project, members, tests) {
  project.open("meter");
  folder.exec("rm", "-r src");
  const methods = tests.map((body, index) => `  @org.junit.Test public void t${index}() { ${body} }`).join("\n");
  folder.write({
    "src/main/java/m/Till.java": `package m;\npublic class Till {\n${members}\n}\n`,
    "src/test/java/m/TillTest.java": `package m;\nimport static org.junit.Assert.*;\npublic class TillTest {\n${methods}\n}\n`,
  });
}

test("a passing patch that only removes code comes after the others, with a caution", ({ folder, project }) => {
  const members = "  static int fee(int n) {\n    int fee = n;\n    fee *= 2;\n    return fee;\n  }";
  openWith(folder, project, members, ["assertTrue(Till.fee(3) != 6 && Till.fee(3) < 12 && Till.fee(3) != 9);"]);
  const { patches } = folder.json("repair src/main/java/m/Till.java:5 --all --top 20 --jobs 1");
  const deletion = patches.find(({ schema }) => schema === "delete-statement");
  expect(patches[0].cautions).toEqual([]);
  expect(deletion.cautions).toEqual([expect.stringContaining("removes behaviour")]);
  expect(deletion.score, "it was tried first").toBeGreaterThan(patches[0].score);
});

test("edits that each turn one target green are combined", ({ folder, project }) => {
  const members = "  static int net(int a, int b) {\n    return a + b;\n  }\n  static boolean fits(int n, int most) {\n    return n < most;\n  }";
  const tests = ["assertEquals(4, Till.net(7, 3));", "assertTrue(Till.fits(5, 5) && Till.fits(4, 5) && !Till.fits(6, 5));"];
  for (const targets of ["--target TillTest", ""]) {
    if (targets) openWith(folder, project, members, tests);
    const { patches } = folder.json(`repair ${targets}`.trim());
    expect(addedLines(patches[0].diff), targets).toEqual(["return a - b;", "return n <= most;"]);
    expect(patches[0]).toMatchObject({ targets: ["m.TillTest#t0", "m.TillTest#t1"], cautions: [] });
  }
});

test("a method that only the class path tells of is proposed", ({ folder, project }) => {
  const members = "  static int day(java.time.LocalDate date) {\n    return date.getDayOfYear();\n  }";
  openWith(folder, project, members, ["assertEquals(3, Till.day(java.time.LocalDate.of(2020, 5, 3)));"]);
  project.edit("src/main/java/m/Till.java", "package m;", "package m; import java.time.LocalDate;");
  expect(folder.run("suggest src/main/java/m/Till.java:4 --top 500").stdout).not.toContain("getDayOfMonth");
  expect(addedLines(folder.json("repair").patches[0].diff)).toEqual(["return date.getDayOfMonth();"]);
});
