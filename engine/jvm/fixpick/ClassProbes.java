package fixpick;

import java.io.IOException;
import java.net.URL;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jacoco.cli.internal.asm.Type;
import org.jacoco.cli.internal.core.analysis.Analyzer;
import org.jacoco.cli.internal.core.analysis.IClassCoverage;
import org.jacoco.cli.internal.core.analysis.ICoverageVisitor;
import org.jacoco.cli.internal.core.analysis.IMethodCoverage;
import org.jacoco.cli.internal.core.data.ExecutionData;
import org.jacoco.cli.internal.core.data.ExecutionDataStore;
import org.jacoco.cli.internal.core.instr.Instrumenter;
import org.jacoco.cli.internal.core.internal.data.CRC64;
import org.jacoco.cli.internal.core.runtime.OfflineInstrumentationAccessGenerator;

/** Which tests hit each of JaCoCo's probes in one class. */
final class ClassProbes {
    private static final int LONGEST_METHOD = 65_535;
    final String name;
    /** The source file's name, set by {@link #testsByLine}. It stays null for a class without debug information. */
    String sourceFile;
    final URL file;
    /** Whether some test's coverage of the class is not known. */
    boolean hasLostCoverage;
    /** The method that each line belongs to, filled by {@link #testsByLine}. */
    final Map<Integer, String> methods = new HashMap<>();
    final byte[] classFile;
    private final long id;
    private BitSet[] testsByProbe = {};
    private final Map<BitSet, BitSet> testsByProbes = new HashMap<>();

    ClassProbes(String name, URL file) throws IOException {
        this.name = name;
        this.file = file;
        classFile = ProjectLoader.bytesOf(file);
        id = CRC64.classId(classFile);
    }

    void add(int test, ExecutionData data) {
        // Another agent or a class loader changed the class before JaCoCo saw it.
        if (data.getId() != id) {
            hasLostCoverage = true;
            return;
        }
        if (testsByProbes.isEmpty()) {
            testsByProbe = new BitSet[data.getProbes().length];
            Arrays.setAll(testsByProbe, probe -> new BitSet());
        }
        BitSet hit = new BitSet();
        for (int probe = 0; probe < testsByProbe.length; probe++) {
            if (data.getProbes()[probe]) {
                hit.set(probe);
                testsByProbe[probe].set(test);
            }
        }
        testsByProbes.computeIfAbsent(hit, same -> new BitSet()).set(test);
    }

    /**
     * Returns the tests that ran each line. JaCoCo analyses one set of probes at a time, which is too slow to do for
     * each of thousands of tests. So this groups either the tests that hit the same probes, or the probes that the same
     * tests hit, whichever gives fewer sets.
     */
    Map<Integer, BitSet> testsByLine() {
        Map<BitSet, BitSet> probesByTests = new HashMap<>();
        for (int probe = 0; probe < testsByProbe.length; probe++) {
            probesByTests.computeIfAbsent(testsByProbe[probe], same -> new BitSet()).set(probe);
        }
        Map<Integer, BitSet> testsByLine = new TreeMap<>();
        try {
            if (testsByProbes.isEmpty()) {
                analyse(new ExecutionDataStore(), coverage -> addLines(coverage, new BitSet(), testsByLine));
                hasLostCoverage |= !canTakeProbes();
            }
            boolean isByTests = probesByTests.size() < testsByProbes.size();
            for (Map.Entry<BitSet, BitSet> set : (isByTests ? probesByTests : testsByProbes).entrySet()) {
                BitSet tests = isByTests ? set.getKey() : set.getValue();
                ExecutionDataStore store = storeOf(isByTests ? set.getValue() : set.getKey());
                analyse(store, coverage -> addLines(coverage, tests, testsByLine));
            }
        } catch (IOException unreadable) {
            hasLostCoverage = true;
        }
        return testsByLine;
    }

    /**
     * Whether JaCoCo can instrument the class. It skips a class if its probes would make a method too long for the JVM.
     */
    private boolean canTakeProbes() {
        try {
            if (classFile.length > LONGEST_METHOD / 4) {
                new Instrumenter(new OfflineInstrumentationAccessGenerator()).instrument(classFile, name);
            }
            return true;
        } catch (IOException tooLong) {
            return false;
        }
    }

    private void analyse(ExecutionDataStore store, ICoverageVisitor visitor) throws IOException {
        new Analyzer(store, visitor).analyzeClass(classFile, name);
    }

    private ExecutionDataStore storeOf(BitSet hit) {
        boolean[] probes = new boolean[testsByProbe.length];
        hit.stream().forEach(probe -> probes[probe] = true);
        ExecutionDataStore store = new ExecutionDataStore();
        store.put(new ExecutionData(id, name, probes));
        return store;
    }

    private void addLines(IClassCoverage coverage, BitSet tests, Map<Integer, BitSet> testsByLine) {
        sourceFile = coverage.getSourceFileName();
        // Covered instructions without any lines mean that the class was compiled without line numbers.
        hasLostCoverage |= coverage.getInstructionCounter().getCoveredCount() > 0 && coverage.getLineCounter().getTotalCount() == 0;
        for (IMethodCoverage method : coverage.getMethods()) {
            for (int line = Math.max(method.getFirstLine(), 1); line <= method.getLastLine(); line++) {
                if (method.getLine(line).getInstructionCounter().getTotalCount() == 0) {
                    continue;
                }
                BitSet ran = testsByLine.computeIfAbsent(line, unseen -> new BitSet());
                if (method.getLine(line).getInstructionCounter().getCoveredCount() > 0) {
                    ran.or(tests);
                }
                methods.computeIfAbsent(line, unseen -> signature(method));
            }
        }
    }

    private static String signature(IMethodCoverage method) {
        StringJoiner signature = new StringJoiner(",", method.getName() + "(", ")");
        for (Type parameter : Type.getArgumentTypes(method.getDesc())) {
            signature.add(parameter.getClassName());
        }
        return signature.toString();
    }
}
