// A harness that breaks is never evidence against a tool.
import { expect, test } from "./fixpick.js";
import { BUG, CHECK, FIX, INVOICE, repair, runTools, script } from "./shop.js";

test.beforeEach(({ folder }) => folder.addShop());

const BROKEN = [
  ["a misspelt --failing-test", [...repair(BUG), "--failing-test", "./chekc.sh"], "cannot be run"],
  ["a --failing-test that passes", [...repair(BUG), "--failing-test", "true"], "passes without any patch"],
  ["a --compile that fails", [...repair(BUG), "--compile", "javac Missing.java"], "does not compile"],
  ["tests that do not compile", repair(BUG, `JUNIT_CLASSPATH=none.jar ${CHECK}`), "does not compile"],
  ["a runner that is missing", repair(BUG, "java org.junit.runner.Missing"), "ran no test"],
  ["a test class that is missing", repair(BUG, 'java -cp "$JUNIT_CLASSPATH" org.junit.runner.JUnitCore shop.Missing'), "ran no test"],
  ["a command that is killed", repair(BUG, "kill -9 $$"), "stopped by a signal"],
];
for (const [name, command, message] of BROKEN) {
  test(`${name} is refused, and nothing is recorded`, ({ folder }) => {
    expect(folder.refusal([...command, "--history", "mine.json"])).toContain(message);
    expect(folder.exists("mine.json")).toBe(false);
  });
}

test("tests that outlast their limit even unpatched give no failed record", ({ folder }) => {
  const command = runTools(folder, { Idle: script("true"), Fixes: script(FIX) }, { test: ["sh", "-c", `sleep 5; ${CHECK}`], test_timeout: 0.5 });
  expect(folder.run(command, { status: 2 }).stderr).toContain("the tests time out after 0.5 s without a patch");
  expect(folder.exists("mine.json")).toBe(false);
});

test("a bug that is an endless loop can still be fixed", ({ folder }) => {
  folder.write({ [`shop/${INVOICE}`]: folder.read(`shop/${INVOICE}`).replace("return net;", "while (net != -1) {} return net;") });
  const command = runTools(folder, { Fixes: script(FIX.replace("return net;", "while.*return net;")) }, { test_timeout: 15 });
  expect(folder.json(command).fixed_by).toBe("Fixes");
});

for (const target of ["the tests alone", "Fixpick and the tests"]) {
  test(`a signal to ${target} records nothing`, async ({ folder }) => {
    const waits = `${CHECK} || exit; echo $$ > {tools}/pid.tmp; mv {tools}/pid.tmp {tools}/pid; exec sleep 60`;
    const { child, ended } = folder.start(runTools(folder, { Fixes: script(FIX) }, { test: ["sh", "-c", waits] }));
    await expect.poll(() => folder.exists("pid"), { timeout: 60_000 }).toBe(true);
    process.kill(Number(folder.read("pid")), "SIGTERM");
    if (target !== "the tests alone") child.kill("SIGTERM");
    expect(await ended).toBe(target === "the tests alone" ? 2 : 130);
    expect(folder.exists("mine.json")).toBe(false);
  });
}
