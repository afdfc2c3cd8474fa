package fixpick;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jacoco.cli.internal.asm.ClassReader;
import org.jacoco.cli.internal.asm.ClassVisitor;
import org.jacoco.cli.internal.asm.ClassWriter;
import org.jacoco.cli.internal.asm.MethodVisitor;
import org.jacoco.cli.internal.asm.Opcodes;

/**
 * Records the writes that the confinement refuses without a visible error: some methods only return false, clean-up
 * code swallows its exceptions, and a child process has only its exit code. Without this record, a test that then fails
 * would be blamed on the patch, and one that passes would hide that the patch deletes the user's files.
 */
public final class RefusedWrites implements BiConsumer<String, Map<Object, Object>> {
    /** The folders that may be written, one on each line. It is null if this JVM is not confined. */
    private static final String WRITABLE = System.getenv("FIXPICK_WRITABLE");
    private static final List<Class<?>> WATCHED = Arrays.asList(File.class, Files.class, ProcessBuilder.class);
    private static final int MOST_FILES = 100;
    /** The files that were not made, and those that were not deleted or renamed, since the last test ended. */
    private static final Set<File> NOT_MADE = new LinkedHashSet<>();
    private static final Set<File> NOT_REMOVED = new LinkedHashSet<>();

    public RefusedWrites() {}

    static void watch(Instrumentation instrumentation) throws UnmodifiableClassException {
        if (WRITABLE == null) {
            return;
        }
        // JNA would unpack its native library in the user's home.
        System.getProperties().putIfAbsent("jna.tmpdir", System.getProperty("java.io.tmpdir"));
        instrumentation.addTransformer(new Weaver(), true);
        instrumentation.retransformClasses(WATCHED.toArray(new Class<?>[0]));
    }

    /**
     * Returns the recorded files as lines to append to a test's stack trace, and clears them. For a test that passed,
     * only the files that it tried to remove are included.
     */
    static synchronized String take(boolean hasPassed) {
        Set<File> files = new LinkedHashSet<>(NOT_REMOVED);
        if (!hasPassed) {
            files.addAll(NOT_MADE);
        }
        NOT_MADE.clear();
        NOT_REMOVED.clear();
        StringBuilder lines = new StringBuilder();
        for (File file : files) {
            lines.append("\n\tSuppressed: ").append(new AccessDeniedException(file.getAbsolutePath()));
        }
        return lines.toString();
    }

    /**
     * Takes the name of a method that is about to run, and a one-entry map. The key is the file or process builder that
     * the method works on. For a rename, the value is the new name.
     */
    @Override
    public void accept(String method, Map<Object, Object> operands) {
        Object subject = operands.keySet().iterator().next();
        if (subject instanceof ProcessBuilder) {
            // A path among the arguments that does not exist yet is probably the program's output.
            for (String word : String.join(" ", ((ProcessBuilder) subject).command()).split("[\\s=>'\";]+")) {
                if (word.startsWith("/") && !new File(word).exists()) {
                    noteIfRefused(new File(word), NOT_MADE);
                }
            }
            return;
        }
        if (subject instanceof Path && ((Path) subject).getFileSystem() != FileSystems.getDefault()) {
            return;
        }
        File file = subject instanceof Path ? ((Path) subject).toFile() : (File) subject;
        if (method.equals("mkdir") ? !file.exists() : file.exists()) {
            noteIfRefused(file, method.equals("mkdir") ? NOT_MADE : NOT_REMOVED);
            if (method.equals("renameTo") && operands.get(subject) != null) {
                noteIfRefused((File) operands.get(subject), NOT_MADE);
            }
        }
    }

    private static synchronized void noteIfRefused(File file, Set<File> files) {
        if (files.size() < MOST_FILES && isInReadOnlyFolder(file)) {
            files.add(file);
        }
    }

    private static boolean isInReadOnlyFolder(File file) {
        File parent = file.getAbsoluteFile().getParentFile();
        // Without the confinement, the call would fail here too.
        if (parent == null || !parent.isDirectory() || !parent.canWrite()) {
            return false;
        }
        try {
            Path folder = parent.toPath().toRealPath();
            return Arrays.stream(WRITABLE.split("\n")).noneMatch(folder::startsWith);
        } catch (IOException gone) {
            return false;
        }
    }

    private static final class Weaver implements ClassFileTransformer {
        @Override
        public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
            if (redefined == null || !WATCHED.contains(redefined)) {
                return null;
            }
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            new ClassReader(bytes).accept(new ClassVisitor(Opcodes.ASM9, writer) {
                @Override
                public MethodVisitor visitMethod(int access, String method, String descriptor, String signature, String[] thrown) {
                    MethodVisitor next = super.visitMethod(access, method, descriptor, signature, thrown);
                    if (!Arrays.asList("delete", "deleteIfExists", "mkdir", "renameTo", "start").contains(method)) {
                        return next;
                    }
                    return HookWeaver.calling(RefusedWrites.class, next, method, 0, method.equals("renameTo") ? 1 : 0);
                }
            }, 0);
            return writer.toByteArray();
        }
    }
}
