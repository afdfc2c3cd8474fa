package fixpick;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jacoco.cli.internal.core.data.ExecutionDataReader;

/**
 * Converts the JaCoCo data in the agent's notes into the lines that each test ran. Each argument is a file that lists
 * the notes of one fork's JVMs and the project's class path. The output goes beside it, with the extension ".lines": a
 * row for each test, class and line. A line's row has the numbers of the tests that ran it.
 */
public final class Lines {
    private final List<String> tests = new ArrayList<>();
    private final URLClassLoader project;
    /** The probes of each class, by name. The value is null for a class that is not the project's. */
    private final Map<String, ClassProbes> classes = new TreeMap<>();

    private Lines(URLClassLoader project) {
        this.project = project;
    }

    public static void main(String[] lists) throws IOException {
        for (String list : lists) {
            List<Path> notes = new ArrayList<>();
            List<Path> classPath = new ArrayList<>();
            List<URL> urls = new ArrayList<>();
            for (String row : Files.readAllLines(Paths.get(list))) {
                String[] fields = Fields.read(row);
                (fields[0].equals("notes") ? notes : classPath).add(Paths.get(fields[1]));
            }
            for (Path entry : classPath) {
                urls.add(entry.toUri().toURL());
            }
            try (URLClassLoader project = new URLClassLoader(urls.toArray(new URL[0]), null)) {
                Lines lines = new Lines(project);
                for (Path entry : classPath) {
                    lines.addClassesIn(entry);
                }
                for (Path file : notes) {
                    lines.readNotes(file);
                }
                lines.write(Paths.get(list + ".lines"));
            }
        }
    }

    private Optional<ClassProbes> probesOf(String name) {
        if (!classes.containsKey(name)) {
            URL file = project.findResource(name + ".class");
            try {
                classes.put(name, file == null ? null : new ClassProbes(name, file));
            } catch (IOException unreadable) {
                throw new UncheckedIOException(unreadable);
            }
        }
        return Optional.ofNullable(classes.get(name));
    }

    private void readNotes(Path notes) throws IOException {
        try (BufferedReader lines = Files.newBufferedReader(notes, StandardCharsets.UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                String[] fields = line.split("\t");
                if (fields[0].equals("coverage") && fields.length == 3) {
                    readTest(Fields.read("id\t" + fields[1])[1], fields[2]);
                }
            }
        }
    }

    private void readTest(String id, String executionData) {
        int test = tests.size();
        tests.add(id);
        try {
            ExecutionDataReader reader = new ExecutionDataReader(new ByteArrayInputStream(Base64.getDecoder().decode(executionData)));
            reader.setSessionInfoVisitor(session -> {});
            reader.setExecutionDataVisitor(data -> probesOf(data.getName()).ifPresent(probes -> probes.add(test, data)));
            reader.read();
        } catch (IOException | IllegalArgumentException cutShortByACrash) {
            System.err.println("The coverage of " + id + " is incomplete.");
        }
    }

    /** Adds every class in a class path folder, so that classes that no test ran are reported too. */
    private void addClassesIn(Path entry) throws IOException {
        if (!Files.isDirectory(entry)) {
            return;
        }
        try (Stream<Path> files = Files.walk(entry)) {
            files.map(file -> entry.relativize(file).toString().replace(File.separatorChar, '/'))
                .filter(name -> name.endsWith(".class"))
                .forEach(name -> probesOf(name.replaceAll("\\.class$", "")));
        }
    }

    private void write(Path output) throws IOException {
        classes.values().removeIf(Objects::isNull);
        Map<String, Map<Integer, BitSet>> coverage = new HashMap<>();
        FieldUses uses = new FieldUses();
        for (ClassProbes probes : classes.values()) {
            coverage.put(probes.name, probes.testsByLine());
            if (probes.sourceFile != null) {
                uses.add(probes.name, probes.classFile);
            }
        }
        SharedState.addDependentTests(coverage, uses);
        try (Writer rows = Files.newBufferedWriter(output, StandardCharsets.UTF_8)) {
            for (String test : tests) {
                rows.write(Fields.line("test", test) + "\n");
            }
            for (ClassProbes probes : classes.values()) {
                writeClass(probes, coverage.get(probes.name), rows);
            }
        }
    }

    private static void writeClass(ClassProbes probes, Map<Integer, BitSet> testsByLine, Writer rows) throws IOException {
        // Without debug information, a class's source is known only by its name.
        String sourceFile = probes.sourceFile != null ? probes.sourceFile : probes.name.replaceAll(".*/|\\$.*", "") + ".java";
        rows.write(Fields.line("class", probes.name, sourceFile, probes.file) + "\n");
        if (probes.hasLostCoverage) {
            rows.write(Fields.line("lost") + "\n");
        }
        for (Map.Entry<Integer, BitSet> line : testsByLine.entrySet()) {
            rows.write(Fields.line("line", line.getKey(), probes.methods.get(line.getKey()), line.getValue().toByteArray()) + "\n");
        }
    }
}
