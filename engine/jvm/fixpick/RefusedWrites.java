package fixpick;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jacoco.cli.internal.asm.ClassReader;
import org.jacoco.cli.internal.asm.ClassVisitor;
import org.jacoco.cli.internal.asm.ClassWriter;
import org.jacoco.cli.internal.asm.MethodVisitor;
import org.jacoco.cli.internal.asm.Opcodes;

/**
 * Notes the writes that the confinement refuses in silence. Three methods of {@link File} only return false, and a test
 * that then fails would seem to be the patch's fault.
 */
public final class RefusedWrites implements BiConsumer<String, Map<File, File>> {
    /** The folders that may be written, one on each line. It is null if this JVM is not confined. */
    private static final String WRITABLE = System.getenv("FIXPICK_WRITABLE");
    private static volatile File refused;

    public RefusedWrites() {}

    static void watch(Instrumentation instrumentation) throws UnmodifiableClassException {
        if (WRITABLE == null) {
            return;
        }
        // JNA would unpack its native library in the user's home.
        System.getProperties().putIfAbsent("jna.tmpdir", System.getProperty("java.io.tmpdir"));
        instrumentation.addTransformer(new Weaver(), true);
        instrumentation.retransformClasses(File.class);
    }

    /** A line for the end of a trace, about the last refusal since the previous call. It is empty if there was none. */
    static String take() {
        File file = refused;
        refused = null;
        return file == null ? "" : "\n\tSuppressed: " + new AccessDeniedException(file.getAbsolutePath()) + "\n";
    }

    /** Takes the name of a method that is about to run, and its file with that file's new name. */
    @Override
    public void accept(String method, Map<File, File> files) {
        File file = files.keySet().iterator().next();
        boolean wouldChangeIt = method.equals("mkdir") ? !file.exists() : file.exists();
        for (File written : Arrays.asList(file, files.get(file))) {
            if (wouldChangeIt && written != null && isInReadOnlyFolder(written)) {
                refused = written;
            }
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
            if (redefined != File.class) {
                return null;
            }
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            new ClassReader(bytes).accept(new ClassVisitor(Opcodes.ASM9, writer) {
                @Override
                public MethodVisitor visitMethod(int access, String method, String descriptor, String signature, String[] thrown) {
                    MethodVisitor next = super.visitMethod(access, method, descriptor, signature, thrown);
                    if (!Arrays.asList("delete", "mkdir", "renameTo").contains(method)) {
                        return next;
                    }
                    return HookWeaver.calling(RefusedWrites.class, next, method, 0, method.equals("renameTo") ? 1 : 0);
                }
            }, 0);
            return writer.toByteArray();
        }
    }
}
