package fixpick;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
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
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jacoco.cli.internal.core.data.ExecutionDataReader;

/**
 * Turns the notes of like JVMs into the lines that each test ran. Each argument is a file that lists notes and the
 * project's class path. Beside it goes a row for each test, class and line, with the numbers of the tests that ran it.
 */
public final class Lines {
    private final List<String> tests = new ArrayList<>();
    private final List<URL> classPath = new ArrayList<>();
    private final Map<String, ClassProbes> classes = new TreeMap<>();

    private Lines() {}

    public static void main(String[] lists) throws IOException {
        for (String list : lists) {
            Lines lines = new Lines();
            for (String row : Files.readAllLines(Paths.get(list))) {
                String[] fields = Fields.read(row);
                if (fields[0].equals("notes")) {
                    lines.readNotes(Paths.get(fields[1]));
                } else {
                    lines.addToClassPath(Paths.get(fields[1]));
                }
            }
            lines.write(Paths.get(list + ".lines"));
        }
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
            reader.setExecutionDataVisitor(data -> classes.computeIfAbsent(data.getName(), ClassProbes::new).add(test, data));
            reader.read();
        } catch (IOException | IllegalArgumentException cutShortByACrash) {
            System.err.println("The coverage of " + id + " is not whole.");
        }
    }

    /** Classes that no test ran have lines too. */
    private void addToClassPath(Path entry) throws IOException {
        classPath.add(entry.toUri().toURL());
        if (!Files.isDirectory(entry)) {
            return;
        }
        try (Stream<Path> files = Files.walk(entry)) {
            files.map(file -> entry.relativize(file).toString().replace(File.separatorChar, '/'))
                .filter(name -> name.endsWith(".class"))
                .forEach(name -> classes.computeIfAbsent(name.replaceAll("\\.class$", ""), ClassProbes::new));
        }
    }

    private void write(Path output) throws IOException {
        try (URLClassLoader project = new URLClassLoader(classPath.toArray(new URL[0]), null);
                Writer rows = Files.newBufferedWriter(output, StandardCharsets.UTF_8)) {
            for (String test : tests) {
                rows.write(Fields.line("test", test) + "\n");
            }
            for (ClassProbes probes : classes.values()) {
                URL file = project.findResource(probes.name + ".class");
                if (file != null) {
                    writeClass(probes, file, rows);
                }
            }
        }
    }

    private static void writeClass(ClassProbes probes, URL file, Writer rows) throws IOException {
        Map<Integer, String> methods = new HashMap<>();
        Map<Integer, BitSet> testsByLine = probes.testsByLine(ProjectLoader.bytesOf(file), methods);
        if (probes.sourceFile == null) {
            return;
        }
        rows.write(Fields.line("class", probes.name, probes.sourceFile, file) + "\n");
        for (Map.Entry<Integer, BitSet> line : testsByLine.entrySet()) {
            rows.write(Fields.line("line", line.getKey(), methods.get(line.getKey()), line.getValue().toByteArray()) + "\n");
        }
    }
}
