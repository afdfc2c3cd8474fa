package fixpick;

import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.annotation.processing.Processor;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Runs javac in memory, and keeps the class path's jars open from one patch to the next. */
final class Compiler {
    private static final String LOMBOK = "lombok.launch.AnnotationProcessorHider$AnnotationProcessor";
    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    private final MemoryFiles files;
    private final URLClassLoader classPath;
    private final Map<String, ClassShape> builtClasses = new HashMap<>();
    /** The diagnostic code of each warning from the last successful compilation. */
    final List<String> lastWarnings = new ArrayList<>();

    /** The patch does not compile. */
    static final class Rejected extends Exception {
        private static final long serialVersionUID = 1;

        Rejected(String complaint) {
            super(complaint);
        }
    }

    Compiler(List<String> entries) throws IOException {
        List<File> paths = new ArrayList<>();
        List<URL> urls = new ArrayList<>();
        for (String entry : entries) {
            paths.add(new File(entry));
            urls.add(new File(entry).toURI().toURL());
        }
        StandardJavaFileManager disk = javac.getStandardFileManager(null, null, null);
        disk.setLocation(StandardLocation.CLASS_PATH, paths);
        disk.setLocation(StandardLocation.SOURCE_PATH, Collections.emptyList());
        disk.setLocation(StandardLocation.ANNOTATION_PROCESSOR_PATH, Collections.emptyList());
        files = new MemoryFiles(disk);
        classPath = new URLClassLoader(urls.toArray(new URL[0]), javac.getClass().getClassLoader());
    }

    /**
     * Compiles {@code sources}, which maps each path to its text, with the options that the build used for
     * {@code builtClass}. Returns the class files by class name.
     */
    Map<String, byte[]> compile(Map<String, String> sources, String builtClass, boolean isStrict)
            throws Rejected, IOException, ReflectiveOperationException {
        if (!builtClasses.containsKey(builtClass)) {
            builtClasses.put(builtClass, new ClassShape(ProjectLoader.bytesOf(classPath.findResource(builtClass + ".class"))));
        }
        List<JavaFileObject> units = new ArrayList<>();
        sources.forEach((path, text) -> units.add(source(path, text)));
        DiagnosticCollector<JavaFileObject> complaints = new DiagnosticCollector<>();
        // Other processors only add classes, which the build has made already. Lombok changes the class itself.
        boolean usesLombok = classPath.findResource("lombok/Data.class") != null
            && sources.values().stream().anyMatch(text -> text.contains("lombok"));
        List<String> options = options(builtClasses.get(builtClass), usesLombok, isStrict);
        StringWriter printed = new StringWriter();
        JavaCompiler.CompilationTask task = javac.getTask(printed, files, complaints, options, null, units);
        if (usesLombok) {
            task.setProcessors(Collections.singleton((Processor) classPath.loadClass(LOMBOK).getConstructor().newInstance()));
        }
        boolean hasCompiled = task.call();
        Map<String, byte[]> classes = files.takeClasses();
        if (hasCompiled) {
            lastWarnings.clear();
            complaints.getDiagnostics().forEach(warning -> lastWarnings.add(warning.getCode()));
            return classes;
        }
        for (Diagnostic<? extends JavaFileObject> complaint : complaints.getDiagnostics()) {
            if (complaint.getCode().equals("compiler.err.cant.access")) {
                throw new IOException(complaint.getMessage(null));
            }
            if (complaint.getKind() == Diagnostic.Kind.ERROR) {
                String file = complaint.getSource() == null ? "" : new File(complaint.getSource().getName()).getName();
                // Later lines name the symbol that is missing, or the types that do not fit.
                String message = complaint.getMessage(null).trim().replaceAll("\\s*\n\\s*", "; ").replaceAll(" +", " ");
                throw new Rejected(file + ":" + complaint.getLineNumber() + ": " + message);
            }
        }
        // javac failed without naming an error in the code, so it has crashed. That is not the patch's fault.
        throw new IOException("javac crashed: " + printed.toString().trim().replaceAll("\\s+", " "));
    }

    private static List<String> options(ClassShape built, boolean usesLombok, boolean isStrict) {
        String version = String.valueOf(Math.max(built.javaVersion, 8));
        List<String> options = new ArrayList<>(Arrays.asList("-g", "-implicit:none"));
        options.addAll(isStrict ? Arrays.asList("-Xlint:all", "-Xmaxwarns", "100000") : Arrays.asList("-nowarn", "-Xlint:none"));
        boolean hasRelease = isStrict && !System.getProperty("java.specification.version").equals("1.8");
        options.addAll(hasRelease ? Arrays.asList("--release", version) : Arrays.asList("-source", version, "-target", version));
        if (!usesLombok) {
            options.add("-proc:none");
        }
        if (built.usesPreview) {
            options.add("--enable-preview");
        }
        // Setting up string concatenation by invokedynamic takes longer than most tests.
        options.add("-XDstringConcat=inline");
        if (built.hasParameterNames) {
            options.add("-parameters");
        }
        return options;
    }

    private static JavaFileObject source(String path, String text) {
        return new SimpleJavaFileObject(new File(path).toURI(), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoresErrors) {
                return text;
            }
        };
    }
}
