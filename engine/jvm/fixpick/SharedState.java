package fixpick;

import fixpick.FieldUses.Field;
import fixpick.FieldUses.Method;
import fixpick.FieldUses.Use;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Makes code that ran once count for the later tests that use its result: a cached Spring context, a lazy singleton, a
 * table that is built at first use.
 *
 * <p>A test that reads a field which it has not written depends on the last test that did write it. For an instance
 * field, that holds only if the test has made no object of the class. Tests are numbered in their running order.
 */
final class SharedState {
    private static final BitSet NO_TESTS = new BitSet();
    /** For each class and line, the tests that ran it. */
    private final Map<String, Map<Integer, BitSet>> coverage;
    private final Map<Method, BitSet> testsByMethod = new HashMap<>();
    /**
     * For each line's set of tests, the tests to add. They are added at the end, so that one dependency does not hide
     * another.
     */
    private final Map<BitSet, BitSet> additions = new IdentityHashMap<>();

    private SharedState(Map<String, Map<Integer, BitSet>> coverage) {
        this.coverage = coverage;
    }

    static void addDependentTests(Map<String, Map<Integer, BitSet>> coverage, FieldUses uses) {
        SharedState state = new SharedState(coverage);
        Map<String, BitSet> constructing = new HashMap<>();
        for (Method method : uses.methods.values()) {
            if (method.isConstructor) {
                constructing.computeIfAbsent(method.owner, unseen -> new BitSet()).or(state.testsOf(method));
            }
        }
        for (Field field : uses.fields.values()) {
            state.share(field, field.isStatic ? NO_TESTS : constructing.getOrDefault(field.owner, NO_TESTS));
        }
        state.additions.forEach(BitSet::or);
    }

    private void share(Field field, BitSet withOwnObject) {
        BitSet writing = testsOf(field.writes);
        BitSet dependent = testsOf(field.reads);
        dependent.andNot(writing);
        dependent.andNot(withOwnObject);
        Map<Integer, BitSet> dependentByWriter = new HashMap<>();
        dependent.stream().forEach(test -> dependentByWriter.computeIfAbsent(writing.previousSetBit(test), unseen -> new BitSet()).set(test));
        dependentByWriter.remove(-1);
        dependentByWriter.forEach((writer, tests) -> {
            for (Method method : methodsThatComputed(field, writer)) {
                for (int line : method.lines) {
                    BitSet ran = testsOf(method, line);
                    if (ran.get(writer)) {
                        additions.computeIfAbsent(ran, unseen -> new BitSet()).or(tests);
                    }
                }
            }
        });
    }

    /**
     * The methods that wrote the field in this test, the callers that gave a constructor its arguments, and all that
     * they called.
     */
    private Collection<Method> methodsThatComputed(Field field, int test) {
        Deque<Method> waiting = new ArrayDeque<>();
        for (Use write : field.writes) {
            if (testsOf(write.method, write.line).get(test)) {
                waiting.add(write.method);
                waiting.addAll(write.method.isConstructor ? write.method.callers : Collections.emptySet());
            }
        }
        Set<Method> found = new HashSet<>();
        while (!waiting.isEmpty()) {
            Method method = waiting.remove();
            if (testsOf(method).get(test) && found.add(method)) {
                waiting.addAll(method.callees);
            }
        }
        return found;
    }

    private BitSet testsOf(Method method, int line) {
        return coverage.getOrDefault(method.owner, Collections.emptyMap()).getOrDefault(line, NO_TESTS);
    }

    private BitSet testsOf(Method method) {
        return testsByMethod.computeIfAbsent(method, unseen -> {
            BitSet tests = new BitSet();
            method.lines.forEach(line -> tests.or(testsOf(method, line)));
            return tests;
        });
    }

    private BitSet testsOf(List<Use> uses) {
        BitSet tests = new BitSet();
        uses.forEach(use -> tests.or(testsOf(use.method, use.line)));
        return tests;
    }
}
