package fixpick;

import java.util.HashSet;
import java.util.Set;
import org.jacoco.cli.internal.asm.ClassReader;
import org.jacoco.cli.internal.asm.ClassVisitor;
import org.jacoco.cli.internal.asm.ClassWriter;
import org.jacoco.cli.internal.asm.Label;
import org.jacoco.cli.internal.asm.MethodVisitor;
import org.jacoco.cli.internal.asm.Opcodes;

/** Stops an endless loop in the project's code without ending the warm JVM, which would be slow to restart. */
public final class Guard {
    static volatile boolean isTimeUp;
    /** The number of loop iterations in the project's code. It is not synchronised, since a rough count is enough. */
    static long laps;

    private Guard() {}

    public static void check() {
        laps++;
        if (isTimeUp) {
            throw new Error("Fixpick's time limit is over");
        }
    }

    /**
     * Returns the class with a call to the static {@code check} method of {@code checker} before every backward jump.
     */
    static byte[] woven(byte[] classFile, String checker) {
        ClassWriter writer = new ClassWriter(0);
        try {
            new ClassReader(classFile).accept(new ClassVisitor(Opcodes.ASM9, writer) {
                @Override
                public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
                    return checking(super.visitMethod(access, name, descriptor, signature, thrown), checker);
                }
            }, 0);
            return writer.toByteArray();
        } catch (RuntimeException tooLargeOrTooNew) {
            return classFile;
        }
    }

    private static MethodVisitor checking(MethodVisitor next, String checker) {
        Set<Label> behind = new HashSet<>();
        return new MethodVisitor(Opcodes.ASM9, next) {
            @Override
            public void visitLabel(Label label) {
                behind.add(label);
                super.visitLabel(label);
            }

            @Override
            public void visitJumpInsn(int opcode, Label target) {
                if (behind.contains(target)) {
                    super.visitMethodInsn(Opcodes.INVOKESTATIC, checker, "check", "()V", false);
                }
                super.visitJumpInsn(opcode, target);
            }
        };
    }
}
