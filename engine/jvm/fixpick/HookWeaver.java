package fixpick;

import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.net.JarURLConnection;
import java.net.URL;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.Map;
import org.jacoco.cli.internal.asm.ClassReader;
import org.jacoco.cli.internal.asm.ClassVisitor;
import org.jacoco.cli.internal.asm.ClassWriter;
import org.jacoco.cli.internal.asm.MethodVisitor;
import org.jacoco.cli.internal.asm.Opcodes;
import org.jacoco.cli.internal.asm.Type;

/**
 * Instruments each test framework so that it calls {@link Hooks}. An ordinary listener cannot be added without editing
 * the build.
 */
final class HookWeaver implements ClassFileTransformer {
    private static final String TWO_OBJECTS = "(Ljava/lang/Object;Ljava/lang/Object;)";
    /** For each class, the methods through which every result passes. */
    private static final Map<String, String> HOOKED = new HashMap<>();

    static {
        HOOKED.put("org/junit/platform/launcher/core/ExecutionListenerAdapter", "executionStarted|executionFinished");
        HOOKED.put("org/junit/runner/notification/RunNotifier", "fireTest(Started|Failure|AssumptionFailed|Finished)");
        HOOKED.put("org/testng/internal/TestListenerHelper", "run(Test|PostConfiguration)Listeners");
        HOOKED.put("org/testng/internal/Invoker", "run(Test|Configuration)Listeners");
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        if (name != null && name.startsWith("org/junit/") && domain != null && domain.getCodeSource() != null) {
            Hooks.FRAMEWORK_JARS.add(domain.getCodeSource().getLocation());
        }
        String methods = HOOKED.get(name);
        if (methods == null) {
            return null;
        }
        noteJarOf("org/opentest4j/TestAbortedException.class", loader);
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        new ClassReader(bytes).accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String method, String descriptor, String signature, String[] thrown) {
                MethodVisitor next = super.visitMethod(access, method, descriptor, signature, thrown);
                return method.matches(methods) ? callingHook(next, access, method, descriptor) : next;
            }
        }, 0);
        return writer.toByteArray();
    }

    /**
     * Records the jar that holds {@code resource}. Surefire adds JUnit's own libraries too, and the first test may end
     * before any of their classes is loaded.
     */
    private static void noteJarOf(String resource, ClassLoader loader) {
        URL found = loader == null ? null : loader.getResource(resource);
        if (found == null || !found.getProtocol().equals("jar")) {
            return;
        }
        try {
            Hooks.FRAMEWORK_JARS.add(((JarURLConnection) found.openConnection()).getJarFileURL());
        } catch (IOException unreadable) {
            // The warm JVM then disagrees with the build, and the real build takes over.
            unreadable.printStackTrace();
        }
    }

    private static MethodVisitor callingHook(MethodVisitor next, int access, String name, String descriptor) {
        int first = (access & Opcodes.ACC_STATIC) == 0 ? 1 : 0;
        int second = Type.getArgumentTypes(descriptor).length > 1 ? first + 1 : first;
        return calling(Hooks.class, next, name, first, second);
    }

    /**
     * Makes a method start by calling {@code hook} with its name and two of its local variables. The inserted code
     * refers only to JDK classes, since Gradle hides all others from JUnit's launcher.
     */
    static MethodVisitor calling(Class<?> hook, MethodVisitor next, String name, int first, int second) {
        return new MethodVisitor(Opcodes.ASM9, next) {
            /**
             * Inserts
             * {@code systemClassLoader.loadClass(hook).newInstance().accept(name, singletonMap(first, second))}.
             */
            @Override
            public void visitCode() {
                super.visitCode();
                call(Opcodes.INVOKESTATIC, "java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;");
                super.visitLdcInsn(hook.getName());
                call(Opcodes.INVOKEVIRTUAL, "java/lang/ClassLoader", "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;");
                call(Opcodes.INVOKEVIRTUAL, "java/lang/Class", "newInstance", "()Ljava/lang/Object;");
                super.visitLdcInsn(name);
                super.visitVarInsn(Opcodes.ALOAD, first);
                super.visitVarInsn(Opcodes.ALOAD, second);
                call(Opcodes.INVOKESTATIC, "java/util/Collections", "singletonMap", TWO_OBJECTS + "Ljava/util/Map;");
                call(Opcodes.INVOKEINTERFACE, "java/util/function/BiConsumer", "accept", TWO_OBJECTS + "V");
            }

            private void call(int opcode, String owner, String method, String signature) {
                super.visitMethodInsn(opcode, owner, method, signature, opcode == Opcodes.INVOKEINTERFACE);
            }
        };
    }
}
