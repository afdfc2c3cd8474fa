// Has the built program write the case files that the page's tests open, from a real Maven run.
// So a test fails if the program and the page disagree about the format.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { ROOT, expect, test } from "./fixtures.js";
import { git } from "./long-project.js";
import { PROGRAM, written } from "./program.js";

test("repair and locate write the cases that the page's tests open", () => {
  // The first run on a machine also downloads Maven's plug-ins.
  test.setTimeout(600_000);
  const cwd = test.info().outputPath("library");
  cpSync(join(ROOT, "tests/fixtures/builds/library"), cwd, { recursive: true, filter: (file) => !file.endsWith(".gradle.kts") });
  rmSync(written(""), { recursive: true, force: true });
  mkdirSync(written(""), { recursive: true });

  const env = { ...process.env, FIXPICK_CACHE: join(ROOT, "target/tmp/fixpick-cache") };
  const run = (exitCode, ...args) => {
    const { status, stderr } = spawnSync(PROGRAM, args, { cwd, env, encoding: "utf8", timeout: test.info().timeout });
    expect(status, stderr).toBe(exitCode);
  };
  // One of the fixture's two bugs is beyond Fixpick's patches.
  run(1, "repair", "--no-git", "--top", "60", "--jobs", "1", "--case", written("repair.json"), "--history", written("history.json"));
  run(0, "locate", "--no-git", "--target", "ReceiptTest", "--top", "1", "--case", written("locate.json.gz"));

  const fines = join(cwd, "loans/src/main/java/library/loans/Fines.java");
  const broken = readFileSync(fines, "utf8");
  writeFileSync(fines, broken.replace("daysLate < graceDays", "daysLate <= graceDays"));
  git(cwd, "init");
  git(cwd, "add", ".");
  git(cwd, "-c", "user.name=Tester", "-c", "user.email=tester@example.com", "commit", "--no-gpg-sign", "-m", "Green");
  writeFileSync(fines, broken);
  run(0, "locate", "--case", written("cause.json"));
  for (const name of ["repair.json", "history.json", "locate.json.gz", "cause.json"]) expect(existsSync(written(name)), name).toBe(true);
});
